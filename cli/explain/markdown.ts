import { printable } from '../../engine/model/text';
import { escapeMarkdown, markdownTable } from '../report/markdown';
import type { Drawing } from './drawing';
import type { Stage } from './stages';
import type { Span, Timeline } from './timeline';

/** The facts that stand in the diagram as well as in the table. */
const DRAWN = new Set(['weight', 'protocol', 'stickiness', 'timeout']);
const LAST_SECOND = 86_399;
/** By default Mermaid wraps a label after about two words, so that one fact runs into the next. */
const WIDE_LABELS = '%%{init: {"flowchart": {"wrappingWidth": 300}}}%%';
const LARGE_BARS = '%%{init: {"gantt": {"fontSize": 14, "barHeight": 24, "leftPadding": 30}}}%%';

export function drawMarkdown({ title, stages, timelines }: Drawing): string[] {
  const rows = stages.flatMap((stage) => stage.rows.map((cells) => [stage.role, ...cells]));
  return [
    `### ${escapeMarkdown(title)}`,
    flowchart(stages),
    markdownTable(['Stage', 'Fact', 'Value', 'Basis'], rows),
    ...timelines.flatMap(timelineMarkdown),
  ];
}

function flowchart(stages: readonly Stage[]): string {
  const last = stages.findLastIndex(({ role }) => role !== 'Container');
  const nodes = stages.map(({ role, name, rows }, i) => {
    // A Service's "stickiness: none" would seem to contradict the cookie of the balancer before it.
    const drawn = rows.filter(([label, value]) => DRAWN.has(label) && (role !== 'Service' || value !== 'none'));
    const lines = [...name.split(/,? (?=for |in )/), ...drawn.map(([label, value]) => `${label}: ${value}`)];
    return `n${i}["<b>${role}</b><br>${lines.map(escapeMermaid).join('<br>')}"]`;
  });
  const edges = stages.slice(1).map((_, i) => `n${Math.min(i, last)} --> n${i + 1}`);
  return mermaid('flowchart LR', [WIDE_LABELS, ...nodes, ...edges]);
}

function timelineMarkdown({ title, rows, spans, verdict }: Timeline): string[] {
  const hours = spans.some(({ to }) => to >= 3600) ? '%H:' : '';
  const axis = ['dateFormat HH:mm:ss', `axisFormat ${hours}%M:%S`, 'todayMarker off'];
  return [
    `**${escapeMarkdown(title)}.** ${verdict}`,
    mermaid('gantt', [LARGE_BARS, ...axis, ...spans.map(task)]),
    markdownTable(['Fact', 'Value', 'Basis'], rows),
  ];
}

/** A loss is `active` as well as `crit`, which outlines it in red: on a red fill its label cannot be read. */
function task({ label, from, to, lost }: Span, i: number): string {
  const [start, end] = [from, to].map((seconds) => Math.round(Math.min(Math.max(0, seconds), LAST_SECOND)));
  const clock = new Date(start * 1000).toISOString().slice(11, 19);
  return `${label}, ${from} to ${to} s :${lost ? 'crit, active, ' : ''}t${i}, ${clock}, ${end - start}s`;
}

function mermaid(kind: string, lines: readonly string[]): string {
  return ['```mermaid', kind, ...lines.map((line) => `  ${line}`), '```'].join('\n');
}

/** All but plain characters become Mermaid's entity codes, so that no name ends a label or starts markup. */
function escapeMermaid(text: string): string {
  return printable(text).replace(/[^a-z\d .,:/()?-]/giu, (char) => `#${char.codePointAt(0)};`);
}
