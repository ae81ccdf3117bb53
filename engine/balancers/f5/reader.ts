import type { Authentication, Features } from '../../model/features';
import { ingressClassOf, ingressOutlines } from '../../model/ingress-routes';
import type { Manifest } from '../../model/manifest';
import { type Advice, type Fact, fact, UNKNOWN } from '../../model/traffic-path';
import type { BalancerReader } from '../../model/reader';
import type { AnnotationCatalog } from '../../model/annotation-catalog';
import { AppProtocol } from '../../model/protocol';
import { type HopFacts, type Link, routeOf } from '../../model/route';
import { commaList } from '../shared/annotations';
import { hasAnnotationUnder } from '../shared/ingress';
import { webListeners } from '../shared/proxy';
import { UNKNOWN_HOP } from '../shared/unknown';

const PREFIX = 'nginx.org/';
const COMMUNITY = 'nginx.ingress.kubernetes.io/';
const STICKY = `Set ${PREFIX}lb-method: ip_hash or, with NGINX Plus, nginx.com/sticky-cookie-services.`;

const ADVICE: Advice = {
  stickiness: STICKY,
  webSockets: `List the Service in the Ingress's ${PREFIX}websocket-services.`,
  http2: `List the Service in the Ingress's ${PREFIX}grpc-services, and turn http2 on in the ConfigMap.`,
  backendTls: `List the Service in the Ingress's ${PREFIX}ssl-services.`,
  backendPlain: `Remove the Service from ${PREFIX}ssl-services.`,
};

const ANNOTATIONS: AnnotationCatalog = {
  controller: "F5's NGINX Ingress Controller",
  prefix: PREFIX,
  on: ['Ingress'],
  complete: false,
  otherwise: 'it rejects the Ingress',
  keys: {},
  instead: {
    [`${COMMUNITY}affinity`]: STICKY,
    [`${COMMUNITY}proxy-read-timeout`]: `Write ${PREFIX}proxy-read-timeout, with a unit.`,
    [`${COMMUNITY}proxy-send-timeout`]: `Write ${PREFIX}proxy-send-timeout, with a unit.`,
  },
};

/** Whether an annotation that lists Services has a route's. */
function listed({ entry, backend }: Link, key: string): Fact<boolean> {
  const at = entry.annotation(PREFIX + key);
  return fact(commaList(at).includes(backend.name), at);
}

function hopFacts(link: Link): HopFacts {
  const [tls, grpc] = [listed(link, 'ssl-services'), listed(link, 'grpc-services')];
  // A snippet can set the headers of an upgrade by hand.
  const byHand = link.entry.annotation(`${PREFIX}location-snippets`).exists;
  return {
    ...UNKNOWN_HOP,
    protocol: fact(grpc.value ? AppProtocol.GRPC : AppProtocol.HTTP, grpc.at),
    backendProtocol: fact(tls.value ? 'tls' : 'plain', tls.at),
    upgrades: byHand ? UNKNOWN : listed(link, 'websocket-services'),
  };
}

/** A Policy, or a snippet with such a directive, may limit access in ways that are not read. */
function accessOf(ingress: Manifest): Features {
  const [basic, jwt] = [ingress.annotation(`${PREFIX}basic-auth-secret`), ingress.annotation('nginx.com/jwt-key')];
  const auth: Fact<Authentication>[] = [];
  if (basic.text) auth.push(fact({ kind: 'basic', secret: basic.text }, basic));
  if (jwt.text) auth.push(fact({ kind: 'other', name: 'JWT' }, jwt));
  const policies = [`${PREFIX}policies`, 'nginx.com/policies'].map((key) => ingress.annotation(key));
  const snippets = ['server', 'location'].map((kind) => ingress.annotation(`${PREFIX}${kind}-snippets`));
  const unseen = [
    ...policies.filter((at) => at.text),
    ...snippets.filter((at) => /\b(deny|auth_\w+)\s/.test(at.text ?? '')),
  ];
  return { ...(auth.length && { auth }), ...(unseen.length && { unseen }) };
}

/** It shares the class `nginx` with ingress-nginx, so only an IngressClass or its own annotations show it. */
export const f5NginxReader: BalancerReader = {
  name: 'F5NginxIngress',
  claim(entry, { index }) {
    if (entry.kind !== 'Ingress') return undefined;
    const { controller, name = 'nginx' } = ingressClassOf(index, entry);
    if (controller) return controller.startsWith(PREFIX) ? 'stated' : undefined;
    return name === 'nginx' && hasAnnotationUnder(entry, PREFIX) ? 'inferred' : undefined;
  },
  read(ingress, { index }) {
    const listeners = webListeners(ingress.get('spec', 'tls').items.length ? 'serves' : 'only');
    const features = accessOf(ingress);
    return ingressOutlines(index, ingress).map((each) =>
      routeOf(each, { listeners, features, advice: ADVICE }, hopFacts),
    );
  },
  annotations: [ANNOTATIONS],
  rules: [],
  changeRules: [],
};
