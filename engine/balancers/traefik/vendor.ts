import type { Vendor } from '../../model/vendor';
import { TRAEFIK_DIALECTS } from './dialect';
import { WITH_CERT_MANAGER } from '../shared/starters';
import { traefikIngressReader } from './ingress/reader';
import { traefikGatewayReader } from './gateway/reader';
import { traefikRouteReader } from './ingress-route/reader';
import schemas from './schemas.json';
import { TRAEFIK_PROXY } from './proxy';

export const TRAEFIK: Vendor = {
  readers: [traefikIngressReader, traefikGatewayReader, traefikRouteReader],
  schemas,
  proxy: TRAEFIK_PROXY,
  starters: { TraefikIngress: WITH_CERT_MANAGER, TraefikGateway: WITH_CERT_MANAGER },
  classWords: ['traefik'],
  sessionPersistence: 'ignoring',
  dialects: TRAEFIK_DIALECTS,
};
