import type { Vendor } from '../../model/vendor';
import { ENVOY_DIALECT } from './dialect';
import { WITH_CERT_MANAGER } from '../shared/starters';
import { envoyGatewayReader } from './reader';
import schemas from './schemas.json';
import { ENVOY_PROXY } from './facts';

const GROUPS = ['gateway.envoyproxy.io'];

export const ENVOY: Vendor = {
  readers: [envoyGatewayReader],
  schemas,
  sharedKinds: { BackendTrafficPolicy: GROUPS, ClientTrafficPolicy: GROUPS, SecurityPolicy: GROUPS },
  proxy: ENVOY_PROXY,
  starters: { EnvoyGateway: WITH_CERT_MANAGER },
  sessionPersistence: 'installing',
  dialects: [ENVOY_DIALECT],
};
