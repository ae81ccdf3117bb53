import type { Backend } from '../../../model/backend';
import type { Features } from '../../../model/features';
import type { Field } from '../../../model/manifest';
import { gatewayOutlines } from '../../../model/gateway-routes';
import type { ManifestIndex } from '../../../model/manifest-index';
import { type Advice, fact, type TrafficPath } from '../../../model/traffic-path';
import type { BalancerReader } from '../../../model/reader';
import type { AnnotationCatalog } from '../../../model/annotation-catalog';
import { type HopFacts, type Link, type Outline, routeOf } from '../../../model/route';
import { aBoolean, parseBoolean } from '../../shared/annotations';
import { backendTlsPolicy, claimGateway, gatewayProtocol, type GatewaySigns } from '../../shared/proxy-gateway';
import { TRAEFIK_PREFIX, TRAEFIK_TIMEOUT_ADVICE, traefikAnnotation, traefikFacts, traefikProtocol } from '../facts';
import { middlewareFeatures } from '../middleware-reader';
import { DEFAULT_CLASS, NAME, NATIVE_LB, PREFIX, STICKINESS_ADVICE } from './facts';
import { RULES } from './rules';
import {
  backendRefsOf,
  entryOf,
  namesTraefikService,
  PIN_VERSION,
  pinsVersion,
  weightedEntries,
  throughEntry,
} from '../services';

const SIGNS: GatewaySigns = {
  controller: 'traefik.io/gateway-controller',
  className: DEFAULT_CLASS,
  words: ['traefik'],
  usesOwnKinds: (_index, entry) =>
    backendRefsOf(entry).some(namesTraefikService) ||
    entry
      .get('spec', 'rules')
      .items.some((rule) => rule.get('filters').items.some((each) => namesMiddleware(each.get('extensionRef')))),
};

const ADVICE: Advice = {
  stickiness: STICKINESS_ADVICE,
  pinVersion: PIN_VERSION,
  timeout: TRAEFIK_TIMEOUT_ADVICE,
  backendTls:
    'Add a BackendTLSPolicy for the Service, or set scheme: https and a serversTransport in a TraefikService.',
  backendPlain:
    'Use Service port 80 named http, with no https appProtocol, scheme or BackendTLSPolicy. Traefik speaks TLS to port 443 and to a port whose name starts with https.',
  http2: 'Set appProtocol: kubernetes.io/h2c on the Service port, or use a GRPCRoute.',
  podTargets: `Remove ${PREFIX}${NATIVE_LB} from the Service, and nativeLB and nodePortLB from the TraefikService.`,
};

const ANNOTATIONS: AnnotationCatalog = {
  controller: "Traefik's Gateway provider",
  prefix: PREFIX,
  on: ['Service'],
  complete: false,
  otherwise: 'it answers 500 for the Service',
  keys: { [NATIVE_LB]: { value: aBoolean } },
  patterns: [[/^service\.nativelb$/i, { value: aBoolean }]],
  instead: { [`${TRAEFIK_PREFIX}service.sticky.cookie`]: STICKINESS_ADVICE },
};

export const traefikGatewayReader: BalancerReader = {
  name: NAME,
  keptIds: { allowListAddress: 'traefik-allow-list-address' },
  claim: (entry, { index }) => claimGateway(entry, index, SIGNS),
  read: (entry, { index }) =>
    gatewayOutlines(index, entry, (ref) => weightedEntries(index, ref)).map((outline) =>
      routeOf(
        outline,
        {
          advice: ADVICE,
          features: featuresOf(index, outline),
          pinsVersion: pinsVersion(index, outline.at.get('backendRefs')),
        },
        (link) => {
          const through = entryOf(index, link);
          return through ? throughEntry(index, link.backend, through) : toService(index, link);
        },
      ),
    ),
  annotations: [ANNOTATIONS],
  rules: RULES,
  changeRules: [],
};

function namesMiddleware(ref: Field): boolean {
  return ref.get('kind').string === 'Middleware' && Boolean(ref.get('group').string?.startsWith('traefik.'));
}

/** The standard's filters, and what the Middlewares that the others name do. */
function featuresOf(index: ManifestIndex, outline: Outline): Features {
  const { unseen = [], ...standard } = outline.features;
  const used = unseen.map((at) => ({
    at,
    middleware: namesMiddleware(at) ? index.find('Middleware', at.get('name').text, at.manifest) : undefined,
  }));
  return middlewareFeatures(index, used, outline, standard);
}

function toService(index: ManifestIndex, link: Link): HopFacts {
  const { backend } = link;
  const native = backend.service && traefikAnnotation(backend.service, NATIVE_LB, PREFIX);
  const target: TrafficPath['target'] = parseBoolean(native?.text) ? fact('service', native) : fact('pod');
  const facts = traefikFacts({ target, affinity: fact({ kind: 'none' }) }, undefined);
  return { ...facts, protocol: gatewayProtocol(link), backendProtocol: encryptionOf(index, backend) };
}

function encryptionOf(index: ManifestIndex, backend: Backend): TrafficPath['backendProtocol'] {
  const policy = backendTlsPolicy(index, backend);
  if (policy) return fact('tls', policy);
  const appProtocol = backend.servicePort?.get('appProtocol');
  if (!appProtocol?.text) return traefikProtocol(undefined, backend).backendProtocol;
  return fact(/^(https|kubernetes\.io\/wss)$/i.test(appProtocol.text) ? 'tls' : 'plain', appProtocol);
}
