import { type Rule, Severity } from '../../model/rule';
import { hasClientIpAffinity, SERVICE_LOAD_BALANCER } from '../shared/service-providers';
import { isPortable } from './facts';

export const portableService: Rule = {
  id: 'aws-portable-service',
  severity: Severity.INFO,
  summary: 'A LoadBalancer Service for no particular cloud is among manifests for AWS.',
  explanation:
    "It is judged as a plain Service, since the files may go to different clusters. AWS's balancers differ from that: " +
    'a Classic ELB refuses ClientIP affinity, and closes a connection that is silent for a minute.',
  source: 'https://github.com/kubernetes/cloud-provider-aws/blob/master/pkg/providers/v1/aws.go',
  check({ cluster, report }) {
    for (const service of cluster.ownedBy(SERVICE_LOAD_BALANCER).filter((each) => isPortable(each, cluster))) {
      const effect = hasClientIpAffinity(service) ? 'its ClientIP affinity does not work' : 'other timeouts apply';
      report({
        at: service.get('spec', 'type'),
        message: `Other objects here are for AWS. If this Service goes there too, ${effect}.`,
        fix: 'On AWS, use AwsNlb or AwsClassicElb. State the platform to have it checked as it stands.',
      });
    }
  },
};
