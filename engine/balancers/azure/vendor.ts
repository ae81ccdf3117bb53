import type { SpotNodes } from '../../model/node-notice';
import type { Vendor } from '../../model/vendor';
import { WITH_CERT_MANAGER } from '../shared/starters';
import { azureAppGatewayReader } from './app-gateway/reader';

const SPOT = { name: "Azure's Spot nodes", seconds: 30 };
const SPOT_NODES: SpotNodes[] = [
  { ...SPOT, marks: { 'kubernetes.azure.com/scalesetpriority': 'spot', 'kubernetes.azure.com/priority': 'spot' } },
  { ...SPOT, marks: { 'karpenter.sh/capacity-type': 'spot' }, platform: 'azure' },
];

export const AZURE: Vendor = {
  readers: [azureAppGatewayReader],
  nodes: { spot: SPOT_NODES },
  starters: { AzureAppGateway: WITH_CERT_MANAGER },
  classWords: ['azure'],
};
