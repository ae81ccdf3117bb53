const { mkdtempSync, openSync, readFileSync, rmSync } = require('node:fs');
const { tmpdir } = require('node:os');
const { join } = require('node:path');

/** Prints what the scenarios measured, naive against Evenkeel. Under CI it turns a skipped test into a failure. */
module.exports = class Reporter {
  onRunStart() {
    // The file is deleted while open, so an interrupted run leaves nothing behind.
    const folder = mkdtempSync(join(tmpdir(), 'evenkeel-measurements-'));
    this.file = openSync(join(folder, 'rows'), 'w+');
    rmSync(folder, { recursive: true });
    process.env.EVENKEEL_MEASUREMENTS = `/proc/${process.pid}/fd/${this.file}`;
  }

  onRunComplete(_contexts, { numPendingTests, numTodoTests }) {
    const cells = readFileSync(this.file, 'utf8').split('\n').filter(Boolean).map(JSON.parse);
    if (cells.length > 0) process.stdout.write(`\n${table(cells)}\n`);
    if (process.env.CI && numPendingTests + numTodoTests > 0) {
      this.error = new Error('Under CI every cluster scenario must run, but some were skipped.');
      process.stderr.write(`${this.error.message}\n`);
    }
  }

  getLastError() {
    return this.error;
  }
};

/** A Markdown table with one row for each scenario and one column for each setup that was run. */
function table(cells) {
  const columns = ['Naive', 'preStop sleep', 'Drain.auto()', 'Drain.inApp()', 'Drain.proxy()', 'fix --write'].filter(
    (setup) => cells.some((cell) => cell.setup === setup),
  );
  const scenarios = [...new Set(cells.map((cell) => cell.scenario))].sort();
  const find = (scenario, setup) => cells.find((cell) => cell.scenario === scenario && cell.setup === setup);
  const rows = [['Failed, of all', ...columns]].concat(
    scenarios.map((scenario) => [scenario, ...columns.map((setup) => format(find(scenario, setup)))]),
  );
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => row[column].length)));
  const rule = widths.map((width) => '-'.repeat(width));
  return [rows[0], rule, ...rows.slice(1)]
    .map((row) => `| ${row.map((text, column) => text.padEnd(widths[column])).join(' | ')} |`)
    .join('\n');
}

function format(cell) {
  return cell ? `${cell.failed.toLocaleString('en-US')} of ${cell.total.toLocaleString('en-US')}` : '';
}
