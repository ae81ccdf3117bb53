import { countOf, printable, someOf } from '../../engine/model/text';
import { rulesOf } from '../../engine/validation/rules';
import type { Command } from '../command';
import type { Input } from '../../engine/source/read';
import type { Io } from '../io';
import { withProgress } from '../progress';
import { githubReport } from '../report/github';
import { jsonReport } from '../report/json';
import { exitCodeOf } from '../report/report';
import { sarifReport } from '../report/sarif';
import { painter } from '../report/terminal';
import { inputErrorsText, textReport } from '../report/text';
import { uninspectedNotes } from '../report/uninspected';
import { withEdits } from '../with-edits';
import { assumptionNotes } from './assumptions';
import { check, type CheckReport } from './check';
import { ChangedFiles } from './changed';
import { BASELINE_FLAGS, baselineOf, COMPLETE_FLAG, FAIL_ON_FLAG, optionsOf, SETTINGS_FLAGS } from './options';
import { survey } from './survey';
import { REGISTRY } from '../../engine/registry';

const FORMATS = ['text', 'json', 'sarif', 'github'] as const;

const REPORTERS: Record<
  (typeof FORMATS)[number],
  (report: CheckReport, input: Input, io: Io, infos: boolean) => string
> = {
  text: (report, input, io, infos) =>
    textReport(report, {
      paint: painter(io),
      texts: input.texts,
      notes: notesOf(report, input, infos),
      countsInfos: !infos,
    }),
  json: (report, input) => jsonReport(report, summaryOf(report, input), { clusters: report.clusters }),
  sarif: (report) => sarifReport(report, rulesOf(REGISTRY)),
  github: (report, input, _, infos) => githubReport(report, notesOf(report, input, infos)),
};

export const command: Command = {
  name: 'check',
  summary: 'Find what loses traffic in manifests',
  usage:
    'evenkeel check PATH... [flags]\n\nA PATH is a file, a folder, or - for standard input. Helm charts and Kustomize overlays are rendered.',
  example: 'evenkeel check .\nhelm template . | evenkeel check -\nevenkeel check dist --platform gke --fail-on warning',
  flags: {
    format: { value: 'NAME', choices: FORMATS, description: 'How to print the report (default: text)' },
    infos: { description: 'List the infos, and all that was not inspected, in place of their counts' },
    ...FAIL_ON_FLAG,
    ...SETTINGS_FLAGS,
    ...COMPLETE_FLAG,
    ...BASELINE_FLAGS,
    changed: { description: 'Read the working folder, and report only what bears on the PATHs; for a git hook' },
  },
  async run(args, io) {
    const config = optionsOf(args, io);
    const [baseline, createsBaseline] = [baselineOf(args, config, io.cwd), args.boolean('create-baseline')];
    const changed = args.boolean('changed') ? new ChangedFiles(args.positionals, io.cwd, config.targets) : undefined;
    const format = args.choice('format', FORMATS) ?? 'text';
    const [input, report] = await withProgress(io, async (progress) => {
      const whole = await survey(changed ? ['.'] : args.positionals, io, progress, config);
      const found = changed?.narrow(whole) ?? whole;
      const checked = check(found, { ...config, baseline, createsBaseline, changed }, progress);
      const hasEdits = format === 'json' || format === 'sarif';
      return [found.input, hasEdits ? withEdits(checked, found, config, io.cwd) : checked] as const;
    });
    io.stdout(REPORTERS[format](report, input, io, args.boolean('infos') ?? false));
    if (input.errors.length) io.stderr(inputErrorsText(input.errors, input.texts));
    if (baseline && createsBaseline) {
      const isWritten = !input.errors.length && !report.isBlind;
      const result = isWritten ? 'is written. Commit it.' : 'is not written, since the input is unusable.';
      io.stderr(`${printable(baseline.name)} ${result}\n`);
    }
    return exitCodeOf(report, config.failOn, config.failOnUninspected);
  },
};

function summaryOf({ suppressed, baselined, notValidated }: CheckReport, { manifests, files, skipped }: Input): object {
  return { suppressed, baselined, objects: manifests.length, notValidated: notValidated.length, files, skipped };
}

function notesOf(
  report: CheckReport,
  { manifests, files, skipped, testFiles, uninspected }: Input,
  inFull: boolean,
): string[] {
  const { clusters, suppressed, baselined, stale, notValidated, unusedSuppressions } = report;
  const kinds = someOf(notValidated.map(({ kind }) => kind));
  const counts = [
    `Checked ${countOf(manifests.length, 'object')} in ${countOf(files, 'file')}`,
    clusters.length > 1 && `, as ${clusters.length} clusters`,
    skipped && `; ${countOf(skipped, 'file')} skipped`,
    testFiles && ` (${testFiles} as test data)`,
    suppressed && `; ${countOf(suppressed, 'finding')} suppressed`,
    baselined && `; ${countOf(baselined, 'finding')} in the baseline`,
    notValidated.length && `; ${countOf(notValidated.length, 'object')} not validated, for want of a schema (${kinds})`,
  ];
  const unused = unusedSuppressions.map(
    ({ place, rule }) => `${place}: this suppression of ${rule} matched no finding.`,
  );
  return [
    `${counts.filter(Boolean).join('')}.`,
    ...uninspectedNotes(uninspected, inFull),
    ...assumptionNotes(clusters),
    ...unused,
    ...(stale ? [`The baseline has ${countOf(stale, 'finding')} no longer found; --create-baseline drops those.`] : []),
  ];
}
