import { APPLY_MODES } from '../../engine/model/change';
import { diff, type DiffOptions, type DiffResult } from '../../engine/changes/run';
import { COMPLETE_FLAG, FAIL_ON_FLAG, optionsOf, SETTINGS_FLAGS } from '../check/options';
import { mergeFindings } from '../check/merge';
import { requireWhole } from '../check/survey';
import { Suppressor } from '../check/suppressions';
import { excluding } from '../check/tuning';
import type { Command } from '../command';
import { type Progress, withProgress } from '../progress';
import { githubReport } from '../report/github';
import { jsonReport } from '../report/json';
import { exitCodeOf, type Report } from '../report/report';
import { sarifReport } from '../report/sarif';
import { painter } from '../report/terminal';
import { inputErrorsText, textReport } from '../report/text';
import { uninspectedNotes } from '../report/uninspected';
import { ACKNOWLEDGE_FORM, Acknowledgements } from './acknowledgements';
import { markdownReport } from './markdown';
import { clusterPairs, readSides, type Side } from './sides';
import { uninspectedIn, withUnreadableUnchanged } from './unreadable';
import { changeRulesOf } from '../../engine/changes';
import { rulesOf } from '../../engine/validation/rules';
import { REGISTRY } from '../../engine/registry';

const FORMATS = ['text', 'json', 'markdown', 'github', 'sarif'] as const;

export const command: Command = {
  name: 'diff',
  summary: 'Say what a change to manifests will do to traffic',
  usage: 'evenkeel diff OLD NEW [flags]\n\nEach side is a file, a folder, - for standard input, or REV:PATH in git.',
  example:
    'evenkeel diff origin/main:dist dist\nkubectl get service web -o yaml | evenkeel diff - web.yaml --apply replace',
  flags: {
    apply: {
      value: 'MODE',
      choices: APPLY_MODES,
      description: "How it is applied, unless an object's annotations say (default: client-side)",
    },
    acknowledge: {
      value: ACKNOWLEDGE_FORM,
      repeatable: true,
      description: 'Mark a disruption as intended; may be repeated',
    },
    format: { value: 'NAME', choices: FORMATS, description: 'How to print the report (default: text)' },
    ...FAIL_ON_FLAG,
    ...SETTINGS_FLAGS,
    ...COMPLETE_FLAG,
  },
  async run(args, io) {
    const config = optionsOf(args, io);
    const suppressor = new Suppressor(config.suppressions);
    const acknowledgements = new Acknowledgements(args.string('acknowledge'));
    const options: DiffOptions = {
      ...config.settings,
      apply: args.choice('apply', APPLY_MODES) ?? 'client-side',
      suppresses: (rule, manifest) => suppressor.suppresses(rule, manifest),
      reasonFor: (rule, manifest) => acknowledgements.reasonFor(rule, manifest),
    };
    const [[old, next], { findings, isBlind, ...counts }] = await withProgress(io, async (progress) => {
      const sides = await readSides(args.positionals, excluding(io, config.excludes), config, progress);
      return [sides, compare(sides, options, progress)] as const;
    });

    const uninspected = uninspectedIn(old, next);
    const report = { findings, errors: [...old.input.errors, ...next.input.errors], uninspected, isBlind };
    const texts = new Map([...old.input.texts, ...next.input.texts]);
    const notes = [
      `Objects: ${counts.added} added, ${counts.changed} changed, ${counts.removed} removed. Apply mode: ${options.apply}.`,
      ...(report.errors.length
        ? ['What could not be read is taken to be unchanged, so this report may be incomplete.']
        : []),
      ...uninspectedNotes(uninspected),
      ...(old.isAbsent ? [`${old.name} does not exist, so every object is new.`] : []),
      ...[...acknowledgements.unused].map((key) => `--acknowledge ${key} matches no finding.`),
    ];
    const reporters = {
      text: () => textReport(report, { paint: painter(io), texts, notes }),
      json: () =>
        jsonReport(
          report,
          { ...counts, apply: options.apply },
          { unusedAcknowledgements: [...acknowledgements.unused] },
        ),
      markdown: () => markdownReport(report, notes),
      github: () => githubReport(inRepository(report, [old, next]), notes),
      sarif: () => sarifReport(inRepository(report, [old, next]), [...changeRulesOf(REGISTRY), ...rulesOf(REGISTRY)]),
    };
    if (report.errors.length) io.stderr(inputErrorsText(report.errors, texts));
    io.stdout(reporters[args.choice('format', FORMATS) ?? 'text']());
    return exitCodeOf(report, config.failOn, config.failOnUninspected);
  },
};

/** GitHub knows a file by its path alone, with no revision before it. */
function inRepository(report: Report, sides: readonly Side[]): Report {
  const leads = sides.flatMap(({ lead }) => lead ?? []);
  const plain = <T extends { readonly file?: string }>(item: T): T => {
    const lead = leads.find((each) => item.file?.startsWith(each));
    return lead ? { ...item, file: item.file?.slice(lead.length) } : item;
  };
  const { findings, errors, uninspected } = report;
  return { ...report, findings: findings.map(plain), errors: errors.map(plain), uninspected: uninspected?.map(plain) };
}

function compare(
  [old, next]: readonly Side[],
  options: DiffOptions,
  progress?: Progress,
): Omit<DiffResult, 'findings'> & Pick<Report, 'findings' | 'isBlind'> {
  const clusters = withUnreadableUnchanged(clusterPairs(old, next), old, next);
  if (options.complete) requireWhole(next.input, clusters.length);
  const results = clusters.map(({ before, after, targets }, i) => {
    progress?.update(`Comparing ${after.length} objects, cluster ${i + 1} of ${clusters.length}`);
    return { ...diff(REGISTRY, before, after, options), target: targets[1] ?? targets[0] };
  });
  const total = (key: 'added' | 'changed' | 'removed'): number => results.reduce((sum, each) => sum + each[key], 0);
  return {
    findings: mergeFindings(results),
    isBlind: [old, next].some(({ input }) => !input.manifests.length && input.uninspected.length > 0),
    added: total('added'),
    changed: total('changed'),
    removed: total('removed'),
  };
}
