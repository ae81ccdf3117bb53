import type { CrdSelection } from '../../model/schema';

/** From Traefik v3.7.9. */
export const CRDS: CrdSelection = {
  kinds: {
    'traefik.io': [
      'IngressRoute',
      'IngressRouteTCP',
      'IngressRouteUDP',
      'Middleware',
      'MiddlewareTCP',
      'ServersTransport',
      'ServersTransportTCP',
      'TLSOption',
      'TLSStore',
      'TraefikService',
    ],
  },
  growing: ['strategy'],
  conditions: { addPrefix: ['is prefix rooted'], rootCAs: ['apart secret configMap'] },
};
