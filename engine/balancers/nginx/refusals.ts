import { type Cluster, errorUnlessInferred } from '../../model/cluster';
import type { Manifest } from '../../model/manifest';
import { type Problem, Severity } from '../../model/rule';
import { quote } from '../../model/text';
import { NAME, PREFIX } from './facts';
import { configuredValue, isServedByTraefik } from './settings';
import { snippetFaults } from './snippets';

const RISKS = ['Low', 'Medium', 'High', 'Critical'];
/** The keys whose risk is High. Snippets are Critical, and have a rule of their own. */
const HIGH_RISK = `server-alias auth-url auth-signin auth-tls-error-page auth-tls-match-cn mirror-host mirror-target
  modsecurity-transaction-id proxy-ssl-name upstream-hash-by`.split(/\s+/);

/** The keys that name a Secret or a ConfigMap, perhaps as `namespace/name`. */
const REFERENCES = [
  'auth-secret',
  'auth-tls-secret',
  'proxy-ssl-secret',
  'auth-proxy-set-headers',
  'fastcgi-params-configmap',
];
const CROSSING = 'allow-cross-namespace-resources';

function* tooRisky(ingress: Manifest, { index }: Cluster): Iterable<Problem> {
  const level = configuredValue(index, 'annotations-risk-level');
  if (!RISKS.slice(0, 2).includes(level ?? '')) return;
  for (const at of HIGH_RISK.map((key) => ingress.annotation(PREFIX + key)).filter((each) => each.exists)) {
    yield {
      at,
      severity: Severity.WARNING,
      message: `ingress-nginx rates this annotation's risk High, and its ConfigMap allows ${level}, so it rejects the Ingress.`,
      fix: 'Set annotations-risk-level: High in the ConfigMap, or remove the annotation.',
    };
  }
}

function* blockedWords(ingress: Manifest, { index }: Cluster): Iterable<Problem> {
  const list = configuredValue(index, 'annotation-value-word-blocklist');
  const words =
    list
      ?.split(',')
      .map((word) => word.trim())
      .filter(Boolean) ?? [];
  for (const [key, value] of words.length ? ingress.get('metadata', 'annotations').stringMap : []) {
    const word = key.startsWith(PREFIX) && words.find((each) => value.includes(each));
    if (!word) continue;
    yield {
      at: ingress.annotation(key),
      severity: Severity.WARNING,
      message: `The value has ${quote(word)}, which is in the annotation-value-word-blocklist of ingress-nginx, so it rejects the Ingress.`,
      fix: 'Remove that word from the value, or from the list.',
    };
  }
}

function* references(ingress: Manifest, cluster: Cluster): Iterable<Problem> {
  for (const key of REFERENCES) {
    const at = ingress.annotation(PREFIX + key);
    const [namespace, name] = at.text?.split('/') ?? [];
    if (!name || !ingress.namespace || namespace === ingress.namespace) continue;
    if (configuredValue(cluster.index, CROSSING) === 'true') continue;
    yield {
      at,
      severity: Severity.WARNING,
      message: `Since 1.12, ingress-nginx refuses ${quote(at.text)} from another namespace unless ${CROSSING} is on, and denies the Ingress's requests.`,
      fix: `Copy it to this namespace, and write ${ingress.namespace}/${name}.`,
    };
  }
  const [type, secret] = ['auth-type', 'auth-secret'].map((key) => ingress.annotation(PREFIX + key));
  if (!/^(basic|digest)$/.test(type.text ?? '') || secret.exists) return;
  yield {
    at: secret,
    severity: errorUnlessInferred(cluster.owners.get(ingress)),
    message: 'ingress-nginx answers 503 for an Ingress that has auth-type and no auth-secret.',
    fix: `Name the Secret with the users in ${PREFIX}auth-secret, or remove auth-type.`,
  };
}

/** From internal/ingress/annotations and internal/ingress/controller/store of ingress-nginx. */
export function* refusals(cluster: Cluster): Iterable<Problem> {
  for (const ingress of cluster.ownedBy(NAME)) {
    if (isServedByTraefik(cluster.index, ingress)) continue;
    for (const judge of [tooRisky, blockedWords, references, snippetFaults]) yield* judge(ingress, cluster);
  }
}
