import { isIP } from 'node:net';
import type { Cluster } from '../../../model/cluster';
import { memoize } from '../../../model/collections';
import type { Field } from '../../../model/manifest';
import type { ManifestIndex } from '../../../model/manifest-index';
import { type Problem, Severity } from '../../../model/rule';
import { listOf, nearest, quote } from '../../../model/text';
import { runningContainers } from '../../../model/workload';
import { patternIn, re2Fault } from '../../shared/regex';
import { traefikFlags } from '../facts';
import { traefikObjects } from '../refusals';
import { type Call, callsIn } from './rule-syntax';

type Version = 2 | 3;
/** Why a matcher cannot fire, as a clause, and the cure. */
type Fault = readonly [reason: string, fix: string];

/** From pkg/muxer of v3.7.9, which has the matchers of both versions. */
const HTTP = ['Host', 'HostRegexp', 'Path', 'PathPrefix', 'Method', 'Query', 'ClientIP'];
const TCP = ['HostSNI', 'HostSNIRegexp', 'ClientIP', 'ALPN'];
const ONLY_IN = {
  2: new Map([
    ['Headers', 'Header'],
    ['HeadersRegexp', 'HeaderRegexp'],
    ['HostHeader', 'Host'],
  ]),
  3: new Map([
    ['Header', 'Headers'],
    ['HeaderRegexp', 'HeadersRegexp'],
    ['PathRegexp', 'Path'],
    ['QueryRegexp', 'Query'],
  ]),
};
/** A variable of version 2, such as `{id}` or `{id:[0-9]+}`. */
const VARIABLE = /\{[A-Za-z_]\w*[:}]/;

function faultInAny({ name, values }: Call, rule: Field): Fault | undefined {
  const known = rule.manifest.kind === 'IngressRoute' ? [...HTTP, ...ONLY_IN[2].keys(), ...ONLY_IN[3].keys()] : TCP;
  if (!known.some((each) => each.toLowerCase() === name.toLowerCase())) {
    return [`it has no matcher ${name} here`, `Use ${nearest(name, known) ?? listOf(known.slice(0, 4))}.`];
  }
  const host = /^host(sni)?$/i.test(name) && values.find((value) => /[/, ]|:\d+$/.test(value) && !isIP(value));
  if (host) return [`${quote(host)} is no bare host name`, `Give each ${name} one name, with no scheme, port or path.`];
  const path = /^path(prefix)?$/i.test(name) ? values.find((value) => !value.startsWith('/')) : undefined;
  if (path !== undefined) return [`the path ${quote(path)} does not start with a slash`, 'Start it with a slash.'];
  if (/^hostsni$/i.test(name) && values[0] !== '*' && !rule.manifest.get('spec', 'tls').exists) {
    return ['a host name comes only with TLS, and the route has none', 'Write HostSNI(`*`), or add spec.tls.'];
  }
  return undefined;
}

function faultInVersion(version: Version, { name, values }: Call): Fault | undefined {
  const successor = ONLY_IN[version === 2 ? 3 : 2].get(name);
  if (successor) return [`it has no matcher ${name}`, `Use ${successor}.`];
  const [isRegex, isPath] = [/regexp$/i.test(name), /^path(prefix)?$/i.test(name)];
  const last = values[values.length - 1];
  const hasVariable = VARIABLE.test(last) && /^(host|path)/i.test(name);
  const pattern = isPath && !hasVariable && patternIn(last);
  if (pattern) {
    const way = version === 2 ? 'a variable such as {rest:.*}' : 'PathRegexp';
    return [`the ${quote(pattern)} in ${name} is plain text`, `Use PathPrefix with a plain path, or ${way}.`];
  }
  if (version === 2) {
    const isBare = /^host.*regexp$/i.test(name) && !hasVariable && /[\\^$*+]/.test(last);
    return isBare
      ? [`${name} takes variables, not a bare expression`, 'Write it like `{name:.+}.example.com`.']
      : undefined;
  }
  if (values.length > (/^(header|query)/i.test(name) ? 2 : 1)) {
    return [`${name} takes one value`, `Write ${name}(...) || ${name}(...).`];
  }
  if (hasVariable) {
    const example = isPath
      ? 'PathRegexp(`^/items/[0-9]+`)'
      : `${name.replace(/(regexp)?$/i, 'Regexp')}(\`^.+\\.example\\.com$\`)`;
    return [`the {variable} in ${name} is the syntax of version 2`, `Write a regular expression, as in ${example}.`];
  }
  if (/^query$/i.test(name) && values[0].includes('=')) {
    return ['Query takes the key and the value apart', 'Write Query(`key`, `value`).'];
  }
  const fault = isRegex && re2Fault(last);
  return fault
    ? [`${quote(last)} is no regular expression, since ${fault}`, 'Write it for RE2, where .* is any text.']
    : undefined;
}

/** The syntax of the Traefik in the input, if there is one. */
const installedVersion = memoize((index: ManifestIndex): Version | undefined => {
  if (/^--core\.defaultrulesyntax=v2$/m.test(traefikFlags(index))) return 2;
  const images = index.workloads.flatMap(({ pod }) => runningContainers(pod)).map((each) => each.get('image').string);
  const major = images.map((image) => /(?:^|[/-])traefik:v?([23])\b/.exec(image ?? '')?.[1]).find(Boolean);
  return major ? (Number(major) as Version) : undefined;
});

function statedVersion(index: ManifestIndex, rule: Field): Version | undefined {
  const syntax = rule.get('syntax').string;
  if (syntax === 'v2' || rule.manifest.group === 'traefik.containo.us') return 2;
  return syntax === 'v3' ? 3 : installedVersion(index);
}

function problemOf(index: ManifestIndex, rule: Field): Problem | undefined {
  const at = rule.get('match');
  // What is yet to be filled in may make any syntax whole.
  if (at.string === undefined || /\$[{(A-Z]|\{\{|<[\w -]+>/.test(at.string)) return undefined;
  const dead = (who: string, [reason, fix]: Fault, severity?: Severity): Problem => ({
    ...{ at, subject: at.string, severity, fix },
    message: `For ${who}, this rule is refused or a part of it never matches, so those requests get a 404: ${reason}.`,
  });
  const calls = callsIn(at.string);
  const example = 'Write it like Host(`a.example.com`) && PathPrefix(`/a`), with backticks around each value.';
  if (!calls) return dead('Traefik', ['it cannot be parsed', example]);
  const always = calls.map((call) => faultInAny(call, rule)).find(Boolean);
  if (always) return dead('Traefik', always);
  const stated = statedVersion(index, rule);
  const faultIn = (version: Version): Fault | undefined =>
    calls.map((call) => faultInVersion(version, call)).find(Boolean);
  const fault = faultIn(stated ?? 3);
  if (!fault) return undefined;
  // A file that we do not see may choose the syntax, and version 2 is still in use.
  if (faultIn(stated === 2 ? 3 : 2)) return dead('Traefik', fault, Severity.WARNING);
  const isCertain = rule.get('syntax').exists || rule.manifest.group === 'traefik.containo.us';
  return dead(`the rule syntax of Traefik ${stated ?? 3}`, fault, isCertain ? Severity.ERROR : Severity.WARNING);
}

export function deadRules({ index }: Cluster): Problem[] {
  return traefikObjects(index, 'IngressRoute', 'IngressRouteTCP')
    .flatMap((route) => route.get('spec', 'routes').items)
    .flatMap((rule) => problemOf(index, rule) ?? []);
}
