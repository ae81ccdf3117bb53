import { isInIstio, sidecarOf } from '../../model/mesh';
import { AppProtocol } from '../../model/protocol';
import { type Rule, Severity } from '../../model/rule';
import { scaleOf } from '../traffic/replicas';

export const callsStayOnOnePod: Rule = {
  id: 'calls-stay-on-one-pod',
  severity: Severity.INFO,
  summary: 'Each gRPC or HTTP/2 client of a Service sends all of its calls to one pod.',
  explanation:
    'A cluster IP picks a pod for each connection, and such a client keeps one connection for all calls. A headless ' +
    'Service lets the client balance; a mesh balances each call; a maximum connection age on the server evens the load over time.',
  source: 'https://kubernetes.io/blog/2018/11/07/grpc-load-balancing-on-kubernetes-without-tears/',
  check({ cluster: { index, internalPaths }, report }) {
    for (const { protocol, target, backend } of internalPaths) {
      const isMultiplexed = protocol.value === AppProtocol.GRPC || protocol.value === AppProtocol.HTTP2;
      if (!isMultiplexed || target.value !== 'service' || !backend.service) continue;
      const workloads = backend.targets.map(({ workload }) => workload);
      const pods = workloads.reduce((sum, { manifest }) => sum + scaleOf(index, manifest).most, 0);
      if (pods < 2 || workloads.some((workload) => isInIstio(index, workload) || sidecarOf(index, workload))) continue;
      report({
        at: backend.service.get('spec', 'clusterIP'),
        message: `Each ${protocol.value === AppProtocol.GRPC ? 'gRPC' : 'HTTP/2'} client of ${backend.service.label} keeps one connection, so all its calls stay on one pod, and a pod that is added gets none of them.`,
        fix: 'Nothing, if there are many clients. Otherwise add a headless Service (headless: true on a new InternalService), and have clients dial it as dns:///HOST:PORT with round_robin.',
      });
    }
  },
};
