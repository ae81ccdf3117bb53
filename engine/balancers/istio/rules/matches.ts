import type { Field } from '../../../model/manifest';
import type { ManifestIndex } from '../../../model/manifest-index';
import { type Problem, type Rule, Severity } from '../../../model/rule';
import { quote } from '../../../model/text';
import { delegateOf, gatewayAt, gatewaysFor, serversFor, uses, virtualServicesIn } from '../bindings';
import { DOCS } from '../facts';
import { takesTls } from '../gateways';
import { conditionKeys, matchAt, matchesOf, uriOf } from '../matches';
import { EarlierMatches, rivals, shadowed } from './rule-order';

export const matchIneffective: Rule = {
  id: 'istio-match-ineffective',
  severity: Severity.WARNING,
  summary: 'A rule of a VirtualService does not get, or does not pass on, the requests that it is written for.',
  explanation:
    'The first rule that fits wins, however narrow a later one is. A prefix is plain text, a regex must match the ' +
    'whole path, and a rewrite replaces exactly the characters of the prefix.',
  source: `${DOCS}/concepts/traffic-management/#routing-rule-precedence`,
  check({ cluster: { index }, report }) {
    for (const entry of virtualServicesIn(index)) {
      const earlier = new EarlierMatches();
      for (const rule of entry.get('spec', 'http').items) {
        for (const match of matchesOf(rule)) {
          const problem =
            shadowed(rule, match, earlier) ??
            misread(match) ??
            badSlash(rule, match, earlier) ??
            ownRedirect(index, rule, match, earlier);
          if (problem) report(problem);
          earlier.add(rule, match);
        }
        outsideParent(index, rule).forEach(report);
      }
    }
    rivals(index).forEach(report);
  },
};

function misread(match: Field): Problem | undefined {
  const at = uriOf(match);
  const { path = '/', pathType } = matchAt(match);
  const fault = (what: string, fix: string): Problem => ({
    ...{ at, subject: path, fix },
    message: `${quote(path)} ${what}, so the requests meant for it get 404 or go to a later rule.`,
  });
  if (pathType === 'regex') {
    const isGlob = /^[\w/-]*\/\*$/.test(path);
    const isStart = /^\^[\w/-]+$/.test(path);
    const prefix = path.replace(/^\^|\*$/g, '');
    return isGlob || isStart
      ? fault('is a regex that must match the whole path, and takes nothing below it', `Write prefix: ${prefix}.`)
      : undefined;
  }
  return path && !path.startsWith('/')
    ? fault('does not start with a slash, as every path does', `Write /${path}.`)
    : undefined;
}

/** A prefix and its replacement must agree on the last slash. */
function badSlash(rule: Field, match: Field, earlier: EarlierMatches): Problem | undefined {
  const { path = '/', pathType } = matchAt(match);
  const at = rule.get('rewrite', 'uri');
  const to = at.string;
  if (!to?.startsWith('/') || pathType !== 'starts-with' || path.endsWith('/') === to.endsWith('/')) return undefined;
  const below = `${path.replace(/\/$/, '')}/`;
  if (path !== below && earlier.covering(match, below).length) return undefined;
  return {
    at,
    subject: path,
    message: `The rewrite replaces exactly ${quote(path)}, so ${below}a reaches the app as ${to}${path === below ? '' : '/'}a, which most apps answer with 404.`,
    fix: path === below ? `Rewrite to ${to}/.` : `Put a match with prefix: ${below} before this one.`,
  };
}

/** Istio drops the rules of a delegate that are not within the rule that hands requests to it. */
function outsideParent(index: ManifestIndex, parent: Field): Problem[] {
  const rules = delegateOf(index, parent)?.get('spec', 'http').items ?? [];
  const scopes = matchesOf(parent).map(matchAt);
  if (!rules.length || scopes.some(({ pathType }) => pathType === 'regex')) return [];
  return rules.flatMap(matchesOf).flatMap((match) => {
    const [at, { path = '/', pathType }] = [uriOf(match), matchAt(match)];
    if (!at.exists || pathType === 'regex' || scopes.some((scope) => path.startsWith(scope.path ?? '/'))) return [];
    const message = `${parent.manifest.label} hands over only ${quote(scopes[0].path)}, and ${quote(path)} is not within that. The rule is dropped, and its requests get 404.`;
    return { at, message, fix: `Write the whole path, starting with ${scopes[0].path}.` };
  });
}

/** A redirect whose target this same match takes. */
function ownRedirect(index: ManifestIndex, rule: Field, match: Field, earlier: EarlierMatches): Problem | undefined {
  const at = rule.get('redirect');
  if (!at.exists || conditionKeys(match).some((key) => key !== 'port')) return undefined;
  const { path = '/', pathType } = matchAt(match);
  const [to = path, host, scheme] = ['uri', 'authority', 'scheme'].map((key) => at.get(key).string);
  const staysOnHost = !host || rule.manifest.get('spec', 'hosts').strings.includes(host);
  const isTaken = pathType === 'exact' ? to === path : pathType === 'starts-with' && to.startsWith(path);
  const isSecure = gatewaysFor(rule.manifest)
    .flatMap((name) => gatewayAt(index, name) ?? [])
    .flatMap((gateway) => serversFor(gateway, rule.manifest))
    .some((server) => takesTls(server) && uses(server, 'http', match));
  const leaves = scheme ? scheme !== 'https' || !isSecure : at.get('port').exists;
  // An earlier rule with a condition may take the redirected request, as one for the right host does.
  const isGuarded = rule.manifest
    .get('spec', 'http')
    .items.slice(0, Number(rule.path.at(-1)))
    .flatMap(matchesOf)
    .some((each) => conditionKeys(each).length || uriOf(each).string === to || matchAt(each).pathType === 'regex');
  if (!staysOnHost || !isTaken || leaves || isGuarded || earlier.covering(match, to).length) return undefined;
  return {
    at,
    message: `This rule also takes the request that it redirects to${scheme ? ', over HTTPS' : ''}, so browsers loop for ever.`,
    fix: scheme
      ? "Add port: 80 to its match, or set tls.httpsRedirect on the Gateway's HTTP server instead."
      : `Match with exact, or put a rule for ${to} before this one.`,
  };
}
