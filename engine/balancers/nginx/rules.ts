import { memoize } from '../../model/collections';
import type { Field, Manifest } from '../../model/manifest';
import type { ManifestIndex } from '../../model/manifest-index';
import { type Rule, Severity } from '../../model/rule';
import { nearest, quote } from '../../model/text';
import { isGlob } from '../shared/glob-paths';
import { hasAnnotationUnder } from '../shared/ingress';
import { LITERAL_PATH, NAME, PREFIX, SOURCE } from './facts';
import { hiddenPath } from './hidden-path';
import { overlap } from './overlap';
import { rewriteDropsPath } from './rewrite';
import { configuredValue } from './settings';

const ANNOTATIONS_PAGE = `${SOURCE}/docs/user-guide/nginx-configuration/annotations.md`;

/** Whether the controller's ConfigMap is in the input with this setting. */
function configured(key: string, value: string): (index: ManifestIndex) => boolean {
  return memoize((index: ManifestIndex) =>
    index.ofKind('ConfigMap').some((map) => map.get('data', key).text === value),
  );
}

function pathEntries(ingress: Manifest): Field[] {
  return ingress.get('spec', 'rules').items.flatMap((rule) => rule.get('http', 'paths').items);
}

function isPattern(entry: Field): boolean {
  return !LITERAL_PATH.test(entry.get('path').string || '/');
}

const cookieOnPattern: Rule = {
  id: 'nginx-cookie-path-pattern',
  severity: Severity.WARNING,
  summary: "The affinity cookie's path is a regular expression, so browsers never send it back.",
  explanation: 'The cookie takes the path of the Ingress rule, as it is written, unless `session-cookie-path` is set.',
  source: ANNOTATIONS_PAGE,
  check({ cluster, report }) {
    for (const { affinity, route } of cluster.pathsOf(NAME)) {
      const path = route.at.get('path').string;
      if (!affinity.at || !affinity.value.cookie || affinity.value.cookie.path || !path) continue;
      report({
        at: affinity.at,
        subject: path,
        message: `The cookie gets the path ${quote(path)}, which browsers read as plain text, so they never return it.`,
        fix: `Set ${PREFIX}session-cookie-path: /.`,
      });
    }
  },
};

const cookieWithoutAffinity: Rule = {
  id: 'nginx-affinity-missing',
  severity: Severity.WARNING,
  summary: 'An Ingress describes an affinity cookie but does not turn it on.',
  explanation: 'ingress-nginx reads `affinity-mode` and `session-cookie-*` only beside `affinity: cookie`.',
  source: `${SOURCE}/internal/ingress/annotations/sessionaffinity/main.go`,
  check({ cluster, report }) {
    for (const ingress of cluster.ownedBy(NAME)) {
      const keys = ingress.get('metadata', 'annotations').keys;
      const mode = ingress.annotation(`${PREFIX}affinity-mode`);
      if (!mode.exists && !hasAnnotationUnder(ingress, `${PREFIX}session-cookie-`)) continue;
      // A switch that is misspelled or under another prefix is reported as such.
      if (keys.some((key) => nearest(key.slice(key.indexOf('/') + 1), ['affinity']))) continue;
      report({
        at: ingress.annotation(`${PREFIX}affinity`),
        message: 'The cookie is described but not turned on, so the requests of one client are spread over all pods.',
        fix: `Add ${PREFIX}affinity: cookie.`,
      });
    }
  },
};

const SNIPPETS = ['auth', 'configuration', 'modsecurity', 'server', 'stream'].map((kind) => `${PREFIX}${kind}-snippet`);
const allowsSnippets = configured('allow-snippet-annotations', 'true');

const snippet: Rule = {
  id: 'nginx-snippet-disabled',
  severity: Severity.WARNING,
  summary: 'An Ingress has a snippet, which ingress-nginx does not allow by default.',
  explanation:
    "Snippets need `allow-snippet-annotations` and `annotations-risk-level: Critical` in the controller's ConfigMap. " +
    'Without them the Ingress is rejected or left out.',
  source: `${SOURCE}/internal/ingress/controller/config/config.go`,
  check({ cluster, report }) {
    const isOn = allowsSnippets(cluster.index);
    if (isOn && configuredValue(cluster.index, 'annotations-risk-level') === 'Critical') return;
    for (const ingress of cluster.ownedBy(NAME)) {
      const at = SNIPPETS.map((key) => ingress.annotation(key)).find((field) => field.exists);
      if (!at) continue;
      report({
        at,
        message: isOn
          ? 'The ConfigMap allows snippets but not their risk level, so since 1.12 this Ingress is rejected or not served.'
          : 'Snippets are off by default, so unless the installation allows them this Ingress is not served.',
        fix: isOn
          ? 'Set annotations-risk-level: Critical beside allow-snippet-annotations.'
          : `Use an ordinary annotation instead. WebSockets need no snippet, and stickiness is ${PREFIX}affinity: cookie.`,
      });
    }
  },
};

const allowsAnyPath = configured('strict-validate-path-type', 'false');

export function isRejectedPath(index: ManifestIndex, entry: Field): boolean {
  return !isGlob(entry) && isPattern(entry) && !allowsAnyPath(index);
}

const patternAsPrefix: Rule = {
  id: 'nginx-path-rejected',
  severity: Severity.WARNING,
  summary: 'A path of type Prefix or Exact has characters that ingress-nginx rejects.',
  explanation:
    'By default its admission webhook allows a regular expression only with the type ImplementationSpecific.',
  source: `${SOURCE}/internal/ingress/inspector/rules.go`,
  check({ cluster, report }) {
    for (const entry of cluster
      .ownedBy(NAME)
      .flatMap(pathEntries)
      .filter((each) => isRejectedPath(cluster.index, each))) {
      const [type, path = ''] = [entry.get('pathType').string, entry.get('path').string];
      // A trailing `/*` is reported by the rule for all controllers.
      if (path.endsWith('/*') || !path.startsWith('/')) continue;
      report({
        at: entry.get('path'),
        message: `Unless strict-validate-path-type is off, ingress-nginx rejects the Ingress: ${quote(path)} is no ${type} path.`,
        fix: `Set pathType: ImplementationSpecific, and ${PREFIX}use-regex: "true" for a regular expression.`,
      });
    }
  },
};

const tlsWithoutHost: Rule = {
  id: 'nginx-tls-without-host',
  severity: Severity.WARNING,
  summary: 'An Ingress has a certificate for a host, but none of its rules names a host.',
  explanation:
    'ingress-nginx loads a certificate only for the host of a rule. Other rules get its default certificate.',
  source: `${SOURCE}/docs/user-guide/tls.md`,
  check({ cluster, report }) {
    for (const ingress of cluster.ownedBy(NAME)) {
      const at = ingress.get('spec', 'tls', 0, 'hosts', 0);
      if (!at.string || ingress.get('spec', 'rules').items.some((rule) => rule.get('host').exists)) continue;
      report({
        at,
        message: `No rule here names ${quote(at.string)}, so the certificate is not used and clients get the controller's default one.`,
        fix: `Set host: ${at.string} on the rule.`,
      });
    }
  },
};

export const RULES: readonly Rule[] = [
  cookieOnPattern,
  cookieWithoutAffinity,
  snippet,
  patternAsPrefix,
  rewriteDropsPath,
  tlsWithoutHost,
  hiddenPath,
  overlap,
];
