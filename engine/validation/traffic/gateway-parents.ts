import { absent } from '../../model/absent';
import { memoize } from '../../model/collections';
import {
  type Attachment,
  attachmentsOf,
  gatewayOf,
  gatewayRoutesIn,
  isGatewayRoute,
  listenerSetsIn,
  parentKindOf,
} from '../../model/gateway-parents';
import type { Field, Manifest } from '../../model/manifest';
import type { ManifestIndex } from '../../model/manifest-index';
import { addressOf } from '../../model/rests-on';
import { type Problem, type Rule, Severity } from '../../model/rule';
import { listOf, quote } from '../../model/text';
import { labelFrom, findLookalike } from './lookalikes';

export const GATEWAY_DOCS = 'https://gateway-api.sigs.k8s.io';
export const DETACHED = 'The route is not attached, and its requests get 404.';

/** A check that judges each reference of a route to a Gateway or a ListenerSet. */
export function eachAttachment(
  judge: (attachment: Attachment, route: Manifest, index: ManifestIndex) => Problem | undefined,
): Rule['check'] {
  return ({ cluster: { index }, report }) => {
    for (const route of gatewayRoutesIn(index)) {
      for (const attachment of attachmentsOf(index, route)) {
        const problem = judge(attachment, route, index);
        if (problem) report(problem);
      }
    }
  };
}

/** Each reference from a route or a ListenerSet to its parent, with that parent if it is in the input. */
const referencesIn = memoize((index: ManifestIndex): Pick<Attachment, 'at' | 'parent'>[] => [
  ...gatewayRoutesIn(index).flatMap((route) => attachmentsOf(index, route)),
  ...listenerSetsIn(index).map((set) => ({ at: set.get('spec', 'parentRef'), parent: gatewayOf(index, set) })),
]);

const parents = memoize((index: ManifestIndex) => new Set(referencesIn(index).map(({ parent }) => parent)));

const noGateway: Rule = {
  id: 'gateway-missing',
  severity: Severity.ERROR,
  summary: 'A route or a ListenerSet names a parent that does not exist.',
  explanation:
    "A parent is looked up in the route's own namespace unless the reference gives another. A name that resembles nothing is left alone, since Gateways are often kept elsewhere, unless `--complete` says that they are not.",
  source: `${GATEWAY_DOCS}/api-types/httproute/`,
  check({ cluster: { index, settings }, report }) {
    for (const { at, parent } of referencesIn(index)) {
      if (parent) continue;
      const problem =
        missingParent(index, at) ?? absent(settings, at, parentKindOf(at), at.get('name').text ?? '', DETACHED);
      if (problem) report(problem);
    }
  },
};

function missingParent(index: ManifestIndex, at: Field): Problem | undefined {
  const from = at.manifest;
  const [kind, name, namespace] = [parentKindOf(at), at.get('name').text, at.get('namespace').text];
  const likely = name && findLookalike(index, kind, name, from, (candidate) => parents(index).has(candidate));
  // If the reference states another namespace, a merely similar name in this one is not what it means.
  if (!likely || (namespace && namespace !== likely.manifest.namespace && name !== likely.manifest.name)) {
    return undefined;
  }
  // What applies a parent with no namespace, as Flux does, may well give it the one that is named.
  if (likely.manifest.name === name && !likely.manifest.namespace) return undefined;
  const result = isGatewayRoute(from) ? DETACHED : 'These listeners are never opened.';
  return {
    at,
    subject: name,
    restsOn: [at.get('name'), at.get('namespace'), ...addressOf(likely.manifest, from)],
    severity: likely.severity,
    message: `There is no ${kind} named ${quote(name)} where this reference looks, but there is ${labelFrom(from, likely.manifest)}. ${result}`,
    fix:
      likely.manifest.name === name
        ? `Set namespace: ${likely.manifest.namespace || from.namespace} in the reference.`
        : `Name the ${kind} ${likely.manifest.name}.`,
  };
}

const noListener: Rule = {
  id: 'gateway-listener-missing',
  severity: Severity.ERROR,
  summary: 'No listener of its Gateway fits a route.',
  explanation:
    'A route attaches to the HTTP and HTTPS listeners that fit its `sectionName`, its `port` and at least one of its host names.',
  source: `${GATEWAY_DOCS}/api-types/httproute/`,
  check: eachAttachment(({ at, parent, listeners }, route) => {
    const all = parent?.get('spec', 'listeners').items ?? [];
    if (!parent || !all.length || listeners.length) return undefined;
    const valuesOf = (found: Field[], key: string): string => listOf(found.flatMap((each) => each.get(key).text ?? []));
    const fault = (place: Field, key: string, lack: string, fix: string): Problem => ({
      at: place,
      subject: place.text ?? place.strings.join(),
      restsOn: [...place.items, ...all.map((listener) => listener.get(key))],
      message: `${parent.label} has no ${lack}. ${DETACHED}`,
      fix,
    });
    let fitting = all;
    for (const [own, key] of [
      ['sectionName', 'name'],
      ['port', 'port'],
    ]) {
      const wanted = at.get(own);
      const kept = fitting.filter((listener) => !wanted.exists || listener.get(key).text === wanted.text);
      if (!kept.length) {
        return fault(
          wanted,
          key,
          `listener with the ${key} ${quote(wanted.value)}`,
          `Set ${own} to ${valuesOf(fitting, key)}.`,
        );
      }
      fitting = kept;
    }
    const http = fitting.filter((listener) => /^HTTPS?$/.test(listener.get('protocol').string ?? ''));
    if (!http.length) {
      return fault(
        at,
        'protocol',
        'HTTP or HTTPS listener for this reference',
        'Refer to a listener whose protocol is HTTP or HTTPS.',
      );
    }
    const hosts = route.get('spec', 'hostnames');
    return fault(
      hosts,
      'hostname',
      `listener here for ${listOf(hosts.strings)}`,
      `Use a host name within ${valuesOf(http, 'hostname')}, or add a listener for this one.`,
    );
  }),
};

export const GATEWAY_PARENT_RULES = [noGateway, noListener];
