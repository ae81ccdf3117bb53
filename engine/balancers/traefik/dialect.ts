import type { Dialect, Limit } from '../../model/dialect';
import { Severity } from '../../model/rule';
import { TRAEFIK_PREFIX } from './facts';
import { NAME as GATEWAY } from './gateway/facts';
import { deadRules } from './ingress-route/dead-rules';
import { NAME as INGRESS } from './ingress/facts';
import { refusals } from './refusals';

const FAILS = 'it answers 500 for the rule';

/** From pkg/provider/kubernetes/gateway of v3.7.9. The CORS filter is on the main branch since, and in no 3.7 release. */
const GATEWAY_LIMITS: readonly Limit[] = [
  ...['rules[]', 'rules[].backendRefs[]'].flatMap((holder): Limit[] => [
    {
      kinds: ['HTTPRoute'],
      condition: `forbids ${holder}.filters[type=CORS].type => Use an ExtensionRef to a headers Middleware with accessControlAllowOriginList.`,
      otherwise: `up to version 3.7 ${FAILS}`,
      severity: Severity.WARNING,
    },
    {
      kinds: ['HTTPRoute', 'GRPCRoute'],
      condition: `forbids ${holder}.filters[type=RequestMirror|ExternalAuth].type => Use a TraefikService with mirroring, or a forwardAuth Middleware.`,
      otherwise: FAILS,
    },
  ]),
  {
    kinds: ['GRPCRoute'],
    condition:
      'forbids rules[].filters[type=ResponseHeaderModifier].type => Use an ExtensionRef to a headers Middleware.',
    otherwise: 'it fails the calls of that rule',
  },
  ...['group traefik.io', 'kind Middleware'].map((wanted) => ({
    kinds: ['HTTPRoute', 'GRPCRoute'],
    condition: `is rules[].filters[].extensionRef.${wanted}`,
    otherwise: FAILS,
  })),
  {
    kinds: ['HTTPRoute'],
    condition: 'is rules[].backendRefs[group=|core].kind Service => For a TraefikService, set group: traefik.io.',
    otherwise: 'it answers 500 for that backend',
  },
  {
    kinds: ['HTTPRoute'],
    condition: 'is rules[].backendRefs[kind!=|Service].group |core|traefik.io => Name a Service or a TraefikService.',
    otherwise: 'it answers 500 for that backend',
  },
];

const controller = 'Traefik';

export const TRAEFIK_DIALECTS: readonly Dialect[] = [
  { balancers: [GATEWAY], controller, re2: 'part', limits: GATEWAY_LIMITS },
  {
    balancers: [INGRESS],
    controller,
    re2: 'part',
    regexAdvice: `For a pattern, set pathType: ImplementationSpecific and ${TRAEFIK_PREFIX}router.pathmatcher: PathRegexp.`,
  },
  { balancers: ['TraefikIngressRoute'], controller, deadMatches: deadRules, refusals },
];
