import { type Command, type Flag, takesValue } from './command';

const WIDTH = 100;
/** More would leave the descriptions no room. */
const LONGEST_CHOICES = 24;
const EXIT_CODES = 'Exit codes: 0 passed, 1 findings at the failing level, 2 the input or the call is unusable.';

export function overview(commands: readonly Command[]): string {
  return paragraphs([
    'Evenkeel finds what loses traffic in Kubernetes manifests, and writes manifests that do not.',
    'Usage: evenkeel COMMAND [flags]',
    `Commands:\n${table(commands.map(({ name, summary }) => [name, summary]))}`,
    `Flags:\n${table([
      ['-h, --help', 'Show this help, or after a command its own'],
      ['-v, --version', 'Show the version'],
    ])}`,
    'Example:\n  helm template . | evenkeel check -',
    EXIT_CODES,
  ]);
}

export function helpOf({ summary, usage, flags, example }: Command): string {
  const rows = Object.entries(flags).map(([name, flag]) => describe(name, flag));
  return paragraphs([
    wrapped('', `${summary}.`),
    wrapped('Usage: ', usage),
    `Flags:\n${table([...rows, ['-h, --help', 'Show this help']])}`,
    `Example:\n${example.replace(/^/gm, '  ')}`,
  ]);
}

function describe(name: string, flag: Flag): [string, string] {
  if (!takesValue(flag)) return [flag.negatable ? `--${name}, --no-${name}` : `--${name}`, flag.description];
  const choices = flag.choices?.join('|') ?? '';
  const value = flag.value ?? (choices.length > LONGEST_CHOICES ? 'NAME' : choices);
  const values = flag.choices && value !== choices ? `. One of ${flag.choices.join(', ')}` : '';
  return [`${flag.short ? `-${flag.short}, ` : ''}--${name} ${value}`, flag.description + values];
}

/** Names, each with a text that wraps in its own column. */
function table(rows: readonly (readonly [string, string])[]): string {
  const width = Math.max(...rows.map(([name]) => name.length));
  return rows.map(([name, text]) => wrapped(`  ${name.padEnd(width)}  `, text)).join('\n');
}

function wrapped(start: string, text: string): string {
  const lines = text.match(new RegExp(`\\S.{0,${WIDTH - start.length - 1}}(?=\\s|$)|\\S+`, 'g')) ?? [];
  return start + lines.join(`\n${' '.repeat(start.length)}`);
}

/** Indented rows whose cells line up. */
export function columns(rows: readonly (readonly string[])[]): string {
  const widths = (rows.at(0) ?? []).map((_, i) => Math.max(...rows.map((row) => row[i].length)));
  return rows.map((row) => `  ${row.map((cell, i) => cell.padEnd(widths[i])).join('  ')}`.trimEnd()).join('\n');
}

export function paragraphs(texts: readonly string[]): string {
  return `${texts.filter(Boolean).join('\n\n')}\n`;
}
