import type { Habits } from '../../model/habits';
import { awsAlbReader } from './alb/reader';
import { Aws } from './facts';
import { balancerLayers } from './gateway/configuration';
import { awsNlbReader } from './nlb/reader';

const SCHEMES = ['alb.ingress.kubernetes.io/scheme', 'service.beta.kubernetes.io/aws-load-balancer-scheme'];

/** The load balancer controller makes an internal balancer unless it is told otherwise. */
export const AWS_HABITS: Habits = {
  unasked: ({ balancer, entry }, index) => ({
    features: {},
    guards: [],
    isPrivate:
      balancer === Aws.GATEWAY
        ? balancerLayers(index, entry).get('scheme').text !== 'internet-facing'
        : [awsAlbReader.name, awsNlbReader.name].includes(balancer) &&
          !SCHEMES.some((key) => entry.annotation(key).text === 'internet-facing'),
  }),
  guards: () => undefined,
  notes: () => [],
};
