import type { SpotNodes } from '../../model/node-notice';
import type { Vendor } from '../../model/vendor';
import { awsClassicElbReader } from './classic-elb/reader';
import { awsNlbReader } from './nlb/reader';
import { awsLegacyNlbReader } from './nlb/legacy-reader';
import { awsAlbReader } from './alb/reader';
import { awsAlbGatewayReader } from './gateway/reader';
import { targetGroupBindingReader } from './target-group-binding/reader';
import { AWS_DIALECTS } from './dialect';
import { PLATFORMS } from './facts';
import { AWS_HABITS } from './habits';
import schemas from './schemas.json';

const ARN = 'arn:aws:acm:us-east-1:111122223333:certificate/0a1b2c3d-1111-2222-3333-444455556666';
const ACM = `certificate: Certificate.fromAcm('${ARN}'), // Put yours here.`;
const GROUP = "balancer: new AwsAlb({ group: 'edge' }), // The Ingresses of a group share one ALB.";
const SERVE = 'plainHttp: PlainHttp.SERVE, // This balancer cannot redirect.';

const SPOT: SpotNodes = {
  name: 'EC2 Spot instances',
  seconds: 120,
  marks: {
    'eks.amazonaws.com/capacityType': 'SPOT',
    'karpenter.sh/capacity-type': 'spot',
    'node.kubernetes.io/lifecycle': 'spot',
  },
};

export const AWS: Vendor = {
  readers: [
    awsClassicElbReader,
    awsNlbReader,
    awsLegacyNlbReader,
    awsAlbReader,
    awsAlbGatewayReader,
    targetGroupBindingReader,
  ],
  schemas,
  dialects: AWS_DIALECTS,
  starters: { AwsClassicElb: [ACM, SERVE], AwsNlb: [ACM, SERVE], AwsAlb: [GROUP, ACM], AwsAlbGateway: [ACM] },
  withoutRoutes: ['AwsClassicElb', 'AwsNlb'],
  habits: AWS_HABITS,
  nodes: { spot: [SPOT] },
  sessionPersistence: 'ignoring',
  refusalForClass: (name) =>
    /^(service\.k8s\.aws|eks\.amazonaws\.com)\//.test(name)
      ? 'that class makes an AWS network load balancer, which needs more settings. Use AwsNlb.'
      : undefined,
  platforms: PLATFORMS,
  classWords: ['alb'],
  findsCertificate: (gateway) => /alb|aws|amazon/.test(gateway.get('spec', 'gatewayClassName').text ?? ''),
};
