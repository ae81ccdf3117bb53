import type { Vendor } from '../../model/vendor';
import { GKE_DIALECTS } from './dialect';
import { showsAutopilot } from './autopilot';
import { gkeIngressReader } from './ingress/reader';
import { gkeGatewayReader } from './gateway/reader';
import schemas from './schemas.json';

export const GKE: Vendor = {
  readers: [gkeIngressReader, gkeGatewayReader],
  schemas,
  starters: {
    GkeIngress: ['certificate: Certificate.googleManaged(),'],
    GkeGateway: ["certificate: Certificate.fromGoogleCertificateMap('example-com'), // Put yours here."],
  },
  nodes: { limitsGrace: showsAutopilot },
  classWords: ['gce'],
  dialects: GKE_DIALECTS,
};
