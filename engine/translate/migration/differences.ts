import { unique } from '../../model/collections';
import { PlainHttp } from '../../model/intent';
import { quote } from '../../model/text';
import { gainedByPrefix, plainHttpOf } from './hosts';
import type { Leg } from './leg';
import type { Move } from './move';
import { takenBeyondPrefix } from './obstacles';

/** What the old balancer did for a host unasked, or in a way of its own. Each is a sentence. */
export interface Differences {
  readonly carried: string[];
  readonly changed: string[];
}

/** The status with which every writer redirects. */
const REDIRECT_STATUS = 301;

export function differencesOf(move: Move): Differences {
  const parts = [redirects(move), defaults(move), ...move.legs.flatMap((leg) => [timeouts(leg), matches(leg)])];
  return {
    carried: unique(parts.flatMap(({ carried = [] }) => carried)),
    changed: unique(parts.flatMap(({ changed = [] }) => changed)),
  };
}

function redirects({ front, host, aliases }: Move): Partial<Differences> {
  const redirecting = front.plainHttp === PlainHttp.REDIRECT;
  const status = host.routes[0].unasked.redirectStatus ?? REDIRECT_STATUS;
  const overruled = host.routes.filter((each) => redirecting && plainHttpOf(each) !== PlainHttp.REDIRECT);
  const changed = overruled.map(
    ({ route }) => `Plain HTTP for ${quote(route.match.path ?? '/')} now redirects, like the rest.`,
  );
  if ((redirecting || aliases.length) && status !== REDIRECT_STATUS) {
    changed.push(
      `A redirect has the status ${REDIRECT_STATUS}, not ${status}. A client may then turn a POST into a GET.`,
    );
  }
  return { carried: redirecting ? ['The redirect from HTTP to HTTPS.'] : [], changed };
}

function sizeOf(bytes: number): string {
  return bytes % 2 ** 20 ? `${bytes} bytes` : `${bytes / 2 ** 20} MiB`;
}

function defaults({ front, host }: Move): Differences {
  const { allowCidrs, maxBodySize, responseHeaders = {} } = front.defaults;
  const found: Differences = {
    carried: allowCidrs ? [`The controller's allow list, ${allowCidrs.join(', ')}.`] : [],
    changed: [],
  };
  for (const { features } of host.routes) {
    if (features.maxBodySize?.state === 'default') {
      const limit = `The limit of ${sizeOf(features.maxBodySize.value)} on a request's body`;
      if (maxBodySize) {
        found.carried.push(
          `${limit}, as maxBodySize. A proxy may buffer for it: remove it if the app streams its responses.`,
        );
      } else found.changed.push(`${limit} is gone. Have the app check the size.`);
    }
    for (const name of Object.keys(
      features.responseHeaders?.state === 'default' ? features.responseHeaders.value : {},
    )) {
      if (name in responseHeaders) found.carried.push(`The header ${name}, as responseHeaders.`);
      else found.changed.push(`The header ${name} is no longer sent. Have the app send it.`);
    }
  }
  return found;
}

function timeouts({ service, oldTimeout, newTimeout, longestRequest }: Leg): Partial<Differences> {
  if (!oldTimeout) return {};
  const old = `The timeout for Service/${service}, ${Number.isFinite(oldTimeout) ? `${oldTimeout} s` : 'none'}`;
  if (newTimeout === undefined) return { changed: [`${old}, is now what the new balancer's installation sets.`] };
  if (newTimeout < oldTimeout) {
    return { changed: [`${old}, is now ${newTimeout} s. Set longestRequest if one takes longer.`] };
  }
  if (longestRequest) {
    return { carried: [`${old}, as longestRequest. It may now count for a whole response, not for each silence.`] };
  }
  return {
    carried: [`${old}: the new balancer waits ${Number.isFinite(newTimeout) ? `${newTimeout} s` : 'without limit'}.`],
  };
}

function matches({ routes, features, service, isApp }: Leg): Partial<Differences> {
  const changed = routes.flatMap(({ route, features: old }) => {
    const { match, hops } = route;
    const path = match.path ?? '/';
    const lost = takenBeyondPrefix(match).map(quote);
    const gained = /.\/$/.test(path) && match.pathType === 'starts-with' ? path.slice(0, -1) : gainedByPrefix(route);
    const how = match.ignoresCase ? 'was a regex that ignored case' : 'matched by character';
    const isSticky = (hops[0].affinity.value?.kind ?? 'none') !== 'none';
    const lesser = (['maxBodySize', 'responseHeaders'] as const).filter((key) => old[key]?.at && !features[key]);
    return [
      ...(lost.length
        ? [`${quote(path)} ${how}, and is now a case-sensitive path: it no longer takes ${lost.join(' or ')}.`]
        : []),
      ...(gained ? [`${quote(path)} now takes ${quote(gained)} too, with no redirect.`] : []),
      ...(isSticky && isApp ? [`Each client of Service/${service} gets a new cookie, and may change pods once.`] : []),
      ...(isSticky && !isApp
        ? [`Clients of Service/${service} no longer stay on one pod: only a WebApp has stickiness.`]
        : []),
      ...(features.auth ?? []).map((login) =>
        login.kind === 'basic'
          ? `The Secret ${login.secret} must have the key and the hash that the new balancer's page names.`
          : `${login.url} is told the request's URL in the new balancer's headers. Check which ones it reads.`,
      ),
      ...lesser.map((key) => `${key} is gone from ${quote(path)}: the new balancer refuses it.`),
    ];
  });
  return { changed };
}
