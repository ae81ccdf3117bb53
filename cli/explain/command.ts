import { trace } from '../../engine/balancers/trace';
import { countOf, printable } from '../../engine/model/text';
import { REGISTRY } from '../../engine/registry';
import { assumptionNotes, assumptionsOf } from '../check/assumptions';
import { optionsOf, SETTINGS_FLAGS } from '../check/options';
import { survey } from '../check/survey';
import { type Command, Exit } from '../command';
import { paragraphs } from '../help';
import { withProgress } from '../progress';
import { escapeMarkdown } from '../report/markdown';
import { type Paint, painter } from '../report/terminal';
import { inputErrorsText } from '../report/text';
import { uninspectedNotes } from '../report/uninspected';
import { type Drawing, drawingsOf } from './drawing';
import { drawMarkdown } from './markdown';
import { drawText } from './text';

const FORMATS = ['text', 'markdown'] as const;
const NO_PATHS = 'A path starts at an Ingress, a route or a Service.';

interface Format {
  heading(text: string): string;
  draw(drawing: Drawing): string[];
  /** An indented note is an item of the one above. */
  notes(lines: readonly string[]): string;
}

const MARKDOWN: Format = {
  heading: (text) => `## ${escapeMarkdown(text)}`,
  draw: drawMarkdown,
  notes: (lines) => lines.map((line) => escapeMarkdown(line).replace(/^ +/, '- ')).join('\n'),
};

const textFormat = (paint: Paint): Format => ({
  heading: (text) => paint('bold', `== ${printable(text)} ==`),
  draw: (drawing) => drawText(drawing, paint),
  notes: (lines) => lines.map(printable).join('\n'),
});

export const command: Command = {
  name: 'explain',
  summary: "Draw each traffic path, and the timeline of a pod's shutdown",
  usage: 'evenkeel explain PATH... [flags]\n\nA PATH is a file, a folder, or - for standard input.',
  example: 'evenkeel explain dist\nhelm template . | evenkeel explain - --format markdown',
  flags: {
    format: { choices: FORMATS, description: 'Text, or Markdown with Mermaid for a pull request (default: text)' },
    ...SETTINGS_FLAGS,
  },
  async run(args, io) {
    const config = optionsOf(args, io);
    const { settings } = config;
    const format = args.choice('format', FORMATS) === 'markdown' ? MARKDOWN : textFormat(painter(io));
    const { input, clusters } = await withProgress(io, (progress) => survey(args.positionals, io, progress, config));
    const traced = clusters.map(({ name, manifests }) => ({ name, cluster: trace(REGISTRY, manifests, settings) }));
    let count = 0;
    for (const { name, cluster } of traced) {
      const drawings = cluster.routes.flatMap((route) => drawingsOf(route, cluster));
      if (traced.length > 1 && drawings.length) io.stdout(`${format.heading(`Cluster ${name}`)}\n\n`);
      for (const drawing of drawings) io.stdout(`${paragraphs(format.draw(drawing))}\n`);
      count += drawings.length;
    }
    const tally = `${countOf(count, 'traffic path')} among ${countOf(input.manifests.length, 'object')}.`;
    const assumed = assumptionNotes(traced.map(({ name, cluster }) => assumptionsOf(name, cluster)));
    io.stdout(
      paragraphs([
        format.notes([count ? tally : `${tally} ${NO_PATHS}`, ...uninspectedNotes(input.uninspected), ...assumed]),
      ]),
    );
    if (input.errors.length) io.stderr(inputErrorsText(input.errors, input.texts));
    return input.errors.length || !input.manifests.length ? Exit.UNUSABLE : Exit.OK;
  },
};
