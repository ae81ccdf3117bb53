import { refuse } from '../../../model/errors';
import { type EntranceIntent, PlainHttp, type RouteIntent } from '../../../model/intent';
import { type Affinity, type Fact, fact, UNKNOWN } from '../../../model/traffic-path';
import { speaksHttp2 } from '../../shared/streams';
import { amount, type Attributes, type AttributeValues, DRAIN, flag, STICKY, STICKY_TYPE } from '../attributes';
import { APP_COOKIE_NAME, COOKIE, COOKIE_SECONDS } from './facts';

// An ALB's target groups, whether an Ingress or a Gateway makes them.

/** How long the cookie lasts; `undefined` for no stickiness. */
export function cookieSeconds(balancer: string, { stickiness }: RouteIntent): number | undefined {
  const { kind, cookieName, ttlSeconds } = stickiness;
  if (kind === 'none') return undefined;
  if (kind === 'client-ip') {
    refuse('stickiness', `${balancer} is sticky by cookie only. Use Stickiness.cookie(), or AwsNlb.`);
  }
  if (cookieName !== undefined && cookieName !== COOKIE.name) {
    refuse('stickiness', `${balancer} always names its cookie ${COOKIE.name}. Use Stickiness.cookie() with no name.`);
  }
  if (ttlSeconds !== undefined && ttlSeconds > COOKIE.mostSeconds) {
    refuse('stickiness', `the cookie of ${balancer} lasts a week at most. Use a ttl of Duration.days(7) or less.`);
  }
  return ttlSeconds ?? COOKIE.usualSeconds;
}

/** An attribute that is left out keeps its old value in AWS, so stickiness is written even when it is off. */
export function targetGroupAttributes(balancer: string, route: RouteIntent, drain: number): AttributeValues {
  const seconds = cookieSeconds(balancer, route);
  return {
    [DRAIN]: drain,
    [STICKY]: seconds !== undefined,
    [STICKY_TYPE]: seconds && 'lb_cookie',
    [COOKIE_SECONDS]: seconds,
  };
}

export function assertHttp2Served(balancer: string, { plainHttp }: EntranceIntent, route: RouteIntent): void {
  if (speaksHttp2(route) && plainHttp === PlainHttp.SERVE) {
    const wayOut = 'Set a certificate, with PlainHttp.REDIRECT or PlainHttp.OFF, or use AwsNlb.';
    refuse('protocol', `${balancer} carries HTTP/2 and gRPC only from an HTTPS listener. ${wayOut}`);
  }
}

export function affinityOf(attributes: Attributes): Fact<Affinity> {
  const at = attributes.get(STICKY)?.at;
  if (!flag(attributes, STICKY)) return fact({ kind: 'none' }, at);
  const type = attributes.get(STICKY_TYPE)?.value ?? 'lb_cookie';
  if (type === 'app_cookie') {
    return fact({ kind: 'cookie', cookie: { name: attributes.get(APP_COOKIE_NAME)?.value } }, at);
  }
  const cookie = {
    name: COOKIE.name,
    path: '/',
    ttlSeconds: amount(attributes, COOKIE_SECONDS) ?? COOKIE.usualSeconds,
  };
  return type === 'lb_cookie' ? fact({ kind: 'cookie', cookie }, at) : UNKNOWN;
}
