import { isAbsolute, normalize, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Finding } from '../../engine/model/finding';
import { type RuleDescription, Severity } from '../../engine/model/rule';
import { ownPackage } from '../own-package';
import type { FindingEdits } from './edits';
import { fingerprintsOf } from './fingerprints';
import { toJson } from './json';
import { objectOf, type Report, type ReportedFinding, targetsOf } from './report';

/** SARIF 2.1.0, as code scanning takes it. Input errors are notifications of a run that did not succeed. */
export function sarifReport(report: Report, rules: readonly RuleDescription[]): string {
  const { findings, errors, uninspected = [], isBlind } = report;
  const driver = { name: 'evenkeel', version: ownPackage().manifest.version, rules: rules.map(describe) };
  const notice = (level: string, text: string, at: { file: string }): object => ({
    level,
    message: { text },
    locations: [locationOf(at)],
  });
  const toolExecutionNotifications = [
    ...errors.map((error) => notice('error', error.message, error)),
    ...uninspected.map((each) => notice('warning', `Not inspected: ${each.name}: ${each.reason}.`, each)),
  ];
  const invocations = [{ executionSuccessful: !errors.length && !isBlind, toolExecutionNotifications }];
  const fingerprints = fingerprintsOf(findings);
  const results = findings.map((each, i) => ({
    ...resultOf(each),
    partialFingerprints: { 'evenkeel/v1': fingerprints[i] },
  }));
  const runs = [{ tool: { driver }, invocations, results }];
  return toJson({ $schema: 'https://json.schemastore.org/sarif-2.1.0.json', version: '2.1.0', runs });
}

function describe({ id, severity, summary, explanation, source }: RuleDescription): object {
  return {
    id,
    shortDescription: { text: summary },
    fullDescription: { text: explanation },
    help: { text: explanation },
    helpUri: /^https:\/\/\S+$/.test(source ?? '') ? source : undefined,
    defaultConfiguration: { level: levelOf(severity) },
  };
}

function resultOf(finding: ReportedFinding): object {
  const text = `${objectOf(finding)}${targetsOf(finding)}: ${finding.message} Fix: ${finding.fix}`;
  return {
    ruleId: finding.rule,
    level: levelOf(finding.severity),
    // SARIF reads `[text](target)` as a link.
    message: { text: text.replace(/\[([^[\]]*)\](?=\()/g, '\\[$1\\]') },
    locations: [locationOf(finding)],
    ...(finding.edits && fixesOf(finding.edits, finding.rule)),
  };
}

/** A SARIF fix changes text, so the edits of a rendered object go among the properties. */
function fixesOf(edits: FindingEdits, rule: string): object {
  const artifactChanges = edits.texts()?.map(({ file, replacements }) => ({
    artifactLocation: { uri: uriOf(file) },
    replacements: replacements.map(({ region, text }) => ({ deletedRegion: region, insertedContent: { text } })),
  }));
  if (!artifactChanges) return { properties: { edits: edits.fields } };
  return { fixes: [{ description: { text: `What evenkeel fix does for ${rule}.` }, artifactChanges }] };
}

function levelOf(severity: Severity): string {
  return severity === Severity.INFO ? 'note' : severity;
}

function locationOf({ file = '', line = 1 }: Pick<Finding, 'file' | 'line'>): object {
  return { physicalLocation: { artifactLocation: { uri: uriOf(file) }, region: { startLine: line } } };
}

function uriOf(file: string): string {
  return isAbsolute(file) ? pathToFileURL(file).href : normalize(file).split(sep).map(encodeURIComponent).join('/');
}
