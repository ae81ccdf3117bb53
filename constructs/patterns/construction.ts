import { Chart } from 'cdk8s';
import type { Construct } from 'constructs';
import { EvenkeelError, refuse, Refusal } from '../../engine/model/errors';
import { isDnsLabel } from '../../engine/model/names';
import { printable, quote } from '../../engine/model/text';
import { tuneEngine } from '../../engine/model/tune-engine';
import { guardApp, isPlainApp } from '../output/guard';
import { NAME_LABEL } from '../workload/own-workload';

const additions = new WeakMap<Construct, ReadonlyMap<string, string>>();

/** Gives, by prop, a sentence to end any refusal of that prop while the construct is built. */
export function addToRefusals(construct: Construct, byProp: ReadonlyMap<string, string>): void {
  additions.set(construct, new Map([...(additions.get(construct) ?? []), ...byProp]));
}

function completed(construct: Construct, line: string): string {
  const addition = line
    .split(': ', 2)
    .map((prop) => additions.get(construct)?.get(prop))
    .find(Boolean);
  return addition ? `${line} ${addition}` : line;
}

/** A program that has built this many constructs is a long one. */
const MANY_CONSTRUCTS = 30;
let built = 0;

/** Builds a construct. Its output will be validated, and each line of a refusal starts with its path. */
export function building<T>(construct: Construct, build: () => T): T {
  try {
    const { root } = construct.node;
    guardApp(root);
    // A plain App spends its time in a few loops of cdk8s, which do need the optimizer.
    if (!isPlainApp(root) && ++built === MANY_CONSTRUCTS) tuneEngine();
    return build();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    throw new EvenkeelError(
      error.message
        .split('\n')
        .map((line) => printable(`${construct.node.path}: ${completed(construct, line)}`))
        .join('\n'),
    );
  }
}

/** The chart that a construct is in, if any. */
export function findChart(construct: Construct): Chart | undefined {
  return construct.node.scopes.findLast(Chart.isChart);
}

export function chartOf(construct: Construct): Chart {
  return findChart(construct) ?? refuse('scope', "it is not in a chart. Pass one, such as new Chart(app, 'shop').");
}

/** The labels of a construct's objects. */
export function labelsOf(name: string, labels: Record<string, string> = {}, prop = 'labels'): Record<string, string> {
  if ((labels[NAME_LABEL] ?? name) !== name) {
    refuse(`${prop}.${NAME_LABEL}`, 'it is the selector, and always the name. Set name instead.');
  }
  return { ...labels, [NAME_LABEL]: name };
}

/** `name`, or else the construct's own id and never its path, so that moving the construct renames nothing. */
export function nameOf(construct: Construct, given: string | undefined): string {
  const name = given ?? construct.node.id;
  if (isDnsLabel(name) && /^[a-z]/.test(name)) return name;
  const form = 'a DNS label: up to 63 lower-case letters, digits and inner hyphens, starting with a letter';
  return refuse(
    'name',
    given === undefined
      ? `the id ${quote(name)} is not ${form}. Change it, or set name.`
      : `${quote(name)} is not ${form}.`,
  );
}
