import { type FieldPath, isObject, type Manifest } from '../model/manifest';

/** What only Go's templates write: a value that starts with a dot or a dollar, or one of their keywords. */
const GO_ACTION = /\{\{-? *(?:[.$]|\/\*|(?:if|else|end|range|with|define|include|template|toYaml|tpl) )/;
/** A line of Jinja's or ERB's logic, or one that envsubst replaces whole. */
const STATEMENT = /^\s*(?:- )*(?:[\w./-]+: +)?(?:\{[%#]|<%)|^\s*\$\{\w+\}\s*$/;

/** Why a document that is a template cannot be checked, and the way out. */
export function unrendered(text: string): string {
  if (GO_ACTION.test(text) && !text.includes('{%')) {
    return "This is an unrendered Helm template, not a manifest. Give the chart's folder, or: helm template CHART | evenkeel check -";
  }
  return 'This is an unrendered template, such as one of Jinja. Render it first, and pipe the result to evenkeel check -';
}

/** Other tools use `{{ }}` too, in manifests that are complete: alert texts, secret templates, workflows. */
const HELM_ACTION = /\{\{[^{}]{0,200}?(?:\.(?:Values|Release|Chart|Capabilities)\b|\b(?:include|toYaml) )/;

const IDENTITY: readonly FieldPath[] = [['apiVersion'], ['kind'], ['metadata', 'name'], ['metadata', 'namespace']];

/** Fields that carry text for a program, which may well be a template. */
const PAYLOADS = new Set(['data', 'stringData', 'command', 'args']);

/** The line, from 0, that shows a document which failed at another line to be a template. */
export function templateLine(text: string, failedAt: number): number | undefined {
  if (!/\{[{%#]|<%|\$\{/.test(text)) return undefined;
  const lines = text.split('\n').map((line) => (line.trimStart().startsWith('#') ? '' : line));
  const unquoted = /^\s*(?:- )*(?:[^\s"']+: +)?\{\{/;
  const first = lines.findIndex((line) => line.startsWith('{{') || (unquoted.test(line) && HELM_ACTION.test(line)));
  if (first >= 0 && first <= failedAt) return first;
  const statement = [failedAt - 1, failedAt].find((at) => STATEMENT.test(lines[at] ?? ''));
  if (statement !== undefined) return statement;
  return [failedAt, failedAt - 1].find((at) => unquoted.test(lines[at] ?? '')) ?? (first < 0 ? undefined : first);
}

/** The field that shows a manifest to be a template, though it parses. Custom resources may hold any text. */
export function templateField(manifest: Manifest): FieldPath | undefined {
  const named = IDENTITY.find((path) => manifest.get(...path).string?.includes('{{'));
  const builtIn = /^[^.]*$|\.k8s\.io$/.test(manifest.group) && manifest.kind !== 'CustomResourceDefinition';
  return named ?? (builtIn ? findAction(manifest.get().value) : undefined);
}

function findAction(value: unknown): FieldPath | undefined {
  if (typeof value === 'string') return !value.includes('\n') && HELM_ACTION.test(value) ? [] : undefined;
  const entries = Array.isArray(value) ? value.entries() : Object.entries(isObject(value) ? value : {});
  for (const [key, item] of entries) {
    const below = PAYLOADS.has(String(key)) ? undefined : findAction(item);
    if (below) return [key, ...below];
  }
  return undefined;
}
