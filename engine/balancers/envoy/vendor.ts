import type { Vendor } from '../../model/vendor';
import { ENVOY_DIALECT } from './dialect';
import { WITH_CERT_MANAGER } from '../shared/starters';
import { envoyGatewayReader } from './reader';
import schemas from './schemas.json';

const GROUPS = ['gateway.envoyproxy.io'];

export const ENVOY: Vendor = {
  readers: [envoyGatewayReader],
  schemas,
  sharedKinds: { BackendTrafficPolicy: GROUPS, ClientTrafficPolicy: GROUPS, SecurityPolicy: GROUPS },
  starters: { EnvoyGateway: WITH_CERT_MANAGER },
  sessionPersistence: 'installing',
  dialects: [ENVOY_DIALECT],
};
