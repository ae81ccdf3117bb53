import { type Cluster, errorUnlessInferred } from '../../../model/cluster';
import { ruleOf } from '../../../model/gateway-routes';
import type { Manifest } from '../../../model/manifest';
import { type Problem, type Rule, Severity } from '../../../model/rule';
import { listOf } from '../../../model/text';
import type { TrafficPath } from '../../../model/traffic-path';
import { backendTlsPolicy } from '../../shared/proxy-gateway';
import { MOST_WEIGHT } from '../alb/facts';
import { Aws } from '../facts';
import { balancerLayers, listenerBlock, targetGroupsByService } from './configuration';
import { GUIDE, Kind } from './facts';

function* ignoredOnPath(path: TrafficPath, { index }: Cluster): Iterable<Problem> {
  const [rule, { advice, backend }] = [ruleOf(path), path];
  const ways = { timeouts: advice.timeout, sessionPersistence: advice.stickiness, retry: 'Retry in the client.' };
  for (const [key, way] of Object.entries(ways).filter(([each]) => rule.get(each).exists)) {
    yield { at: rule.get(key), message: `The ALB's controller ignores a rule's ${key}.`, fix: `Remove ${key}. ${way}` };
  }
  const policy = path.backendProtocol.value === 'plain' && backendTlsPolicy(index, backend);
  if (policy) {
    const message = `The ALB's controller ignores a BackendTLSPolicy, so it sends plaintext to Service/${backend.name}.`;
    yield { at: policy, message, fix: `${advice.backendTls}` };
  }
  const [first, ...others] = (backend.service && targetGroupsByService(index).get(backend.service)) ?? [];
  for (const other of others) {
    yield {
      at: other.get('spec', 'targetReference'),
      message: `${first.label} names Service/${backend.name} too, and the controller reads only one of the two.`,
      fix: `Keep one ${Kind.TARGET_GROUP} for the Service, with routeConfigurations for routes that differ.`,
    };
  }
}

function* ignoredOnGateway(gateway: Manifest, { index }: Cluster): Iterable<Problem> {
  const layers = balancerLayers(index, gateway);
  const listeners = gateway.get('spec', 'listeners').items;
  const names = listeners.map((each) => `${each.get('protocol').text}:${each.get('port').text}`);
  // A class's configuration serves other Gateways too.
  const ownName = gateway.get('spec', 'infrastructure', 'parametersRef', 'name').text;
  const own = layers.blocks.find(({ manifest }) => manifest.name === ownName);
  const stray = (own?.get('listenerConfigurations').items ?? [])
    .map((each) => each.get('protocolPort'))
    .filter((at) => at.text && !names.includes(at.text));
  for (const at of stray) {
    const message = `${gateway.label} has no listener ${at.text}, so these settings, and any certificate in them, are not used.`;
    yield { at, message, fix: `Write ${listOf([...new Set(names)])}, or add that listener.` };
  }
  for (const listener of layers.open || stray.length ? [] : listeners) {
    const at = listener.get('tls', 'certificateRefs');
    const block = listenerBlock(layers, listener.get('protocol').text, listener.get('port').text);
    if (!at.items.length || block?.get('defaultCertificate').exists || block?.get('certificates', 0).exists) continue;
    yield {
      at,
      message:
        "The ALB's controller does not read a Secret. Unless ACM has a certificate for the host names, it makes no HTTPS listener.",
      fix: `Give the ARN as defaultCertificate in the listenerConfigurations of the Gateway's ${Kind.BALANCER}.`,
    };
  }
}

const settingIgnored: Rule = {
  id: 'alb-gateway-setting-ignored',
  severity: Severity.WARNING,
  summary: "The AWS Load Balancer Controller's Gateway API ignores a setting.",
  explanation:
    "It takes timeouts, stickiness, TLS to the pod and certificates from its own kinds, and not from the standard's fields. " +
    `It reads one ${Kind.TARGET_GROUP} for each Service, and a listener's settings only under that listener's protocol and port.`,
  source: GUIDE,
  check({ cluster, report }) {
    for (const path of cluster.pathsOf(Aws.GATEWAY)) [...ignoredOnPath(path, cluster)].forEach(report);
    for (const entry of cluster.ownedBy(Aws.GATEWAY)) {
      if (entry.kind === 'Gateway') [...ignoredOnGateway(entry, cluster)].forEach(report);
    }
  },
};

/** For the rule that ALB Ingresses have too. */
export function weightProblems(cluster: Cluster): Problem[] {
  return cluster.pathsOf(Aws.GATEWAY).flatMap((path) => {
    const at = path.at.get('weight');
    if ((at.number ?? 0) <= MOST_WEIGHT) return [];
    const message = `AWS refuses the weight ${at.number}, so the controller stops reconciling the ALB.`;
    return { at, severity: errorUnlessInferred(path), message, fix: `Scale the weights to ${MOST_WEIGHT} or less.` };
  });
}

export const RULES: readonly Rule[] = [settingIgnored];
