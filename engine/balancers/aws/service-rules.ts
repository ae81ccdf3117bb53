import { type Cluster, errorUnlessInferred, type Owner } from '../../model/cluster';
import type { Field, Manifest } from '../../model/manifest';
import { portNamesAndNumbers } from '../../model/rests-on';
import { type Problem, type Rule, Severity } from '../../model/rule';
import { listOf, quote } from '../../model/text';
import { type Fact, fact, type TrafficPath, UNKNOWN } from '../../model/traffic-path';
import { probedPort } from '../../model/workload';
import { parseInteger } from '../shared/annotations';
import { Aws, CLOUD_PROVIDER, CONTROLLER, SERVICE_PREFIX, setting } from './facts';
import { flag, readAttributes } from './attributes';
import { type Dialect, isSecured, namesPort, sslPortItems } from './service';

export const SERVICE_BALANCERS = [Aws.CLASSIC, Aws.LEGACY_NLB, Aws.NLB];

export function servicesOf(cluster: Cluster, balancers: readonly string[]): [Manifest, Owner][] {
  const services = balancers.flatMap((balancer) => cluster.ownedBy(balancer));
  return services.flatMap((service): [Manifest, Owner][] => {
    const owner = cluster.owners.get(service);
    return owner ? [[service, owner]] : [];
  });
}

function servicePaths(cluster: Cluster): TrafficPath[] {
  return SERVICE_BALANCERS.flatMap((balancer) => cluster.pathsOf(balancer));
}

/** The cloud provider skips a stray item in silence, which matters only if a port is left without its TLS. */
function straySslPort(service: Manifest, dialect: Dialect): Omit<Problem, 'at'> | undefined {
  const ports = service.get('spec', 'ports').items;
  const strays = sslPortItems(service, dialect).filter((item) => !ports.some((port) => namesPort(item, port)));
  const plain = ports.filter((port) => !isSecured(port, dialect));
  const meant = (item: string): boolean => plain.some((port) => namesPort(item.trim().toLowerCase(), port));
  const exposed = plain.length === ports.length || plain.some((port) => port.get('port').number === 443);
  const stray = dialect === 'controller' || exposed ? (strays.find(meant) ?? strays[0]) : strays.find(meant);
  if (stray === undefined) return undefined;
  const outcome =
    dialect === 'controller'
      ? 'the controller stops reconciling the NLB'
      : 'the balancer does not end TLS where it was meant to, and HTTPS clients fail there';
  const numbers = listOf(ports.flatMap((port) => port.get('port').number ?? []));
  return {
    subject: stray,
    restsOn: portNamesAndNumbers(service),
    message: `${quote(stray)} in ssl-ports is neither the number nor the name of a port of this Service, so ${outcome}.`,
    fix: `List only the Service's own ports (${numbers}), with commas and no spaces.`,
  };
}

const sslPorts: Rule = {
  id: 'aws-ssl-ports',
  severity: Severity.ERROR,
  summary: 'ssl-ports names no port of the Service, or has no certificate.',
  explanation:
    "Items are compared with the Service's port numbers and names. The cloud provider does not trim them and skips " +
    'one that matches nothing; the Load Balancer Controller fails on it, and on "*".',
  source: `${CLOUD_PROVIDER}: pkg/providers/v1/aws.go; ${CONTROLLER}: pkg/service/model_build_listener.go`,
  check({ cluster, report }) {
    for (const [service, owner] of servicesOf(cluster, SERVICE_BALANCERS)) {
      const at = setting(service, 'ssl-ports');
      if (!at.text) continue;
      if (setting(service, 'ssl-cert').text) {
        const problem = straySslPort(service, owner.balancer === Aws.NLB ? 'controller' : 'cloud-provider');
        if (problem) report({ at, severity: errorUnlessInferred(owner), ...problem });
        continue;
      }
      report({
        at,
        severity: Severity.WARNING,
        message: 'Without ssl-cert the balancer ends TLS on no port, so HTTPS fails unless the pod speaks TLS itself.',
        fix: `Set ${SERVICE_PREFIX}ssl-cert to the certificate's ARN, or remove ssl-ports.`,
      });
    }
  },
};

function proxyProtocolOf({ entry, balancer }: TrafficPath): Field | undefined {
  const annotation = setting(entry, 'proxy-protocol');
  if (annotation.text === '*' && balancer !== Aws.LEGACY_NLB) return annotation;
  const attributes = setting(entry, 'target-group-attributes');
  return balancer !== Aws.CLASSIC && flag(readAttributes(attributes), 'proxy_protocol_v2.enabled')
    ? attributes
    : undefined;
}

export function sendsProxyProtocol(path: TrafficPath): Fact<boolean> {
  const keys = path.entry.get('metadata', 'annotations').keys;
  // These set it for single ports.
  if (keys.some((key) => /proxy-protocol-per-target-group$|target-group-attributes\.\d+$/.test(key))) return UNKNOWN;
  const at = proxyProtocolOf(path);
  return fact(at !== undefined, at);
}

export const PROXY_PROTOCOL_ADVICE = `Annotate the Service with ${SERVICE_PREFIX}proxy-protocol: "*".`;

/** Whether an HTTP check goes to a port that takes no traffic, and that answers a plain HTTP probe. */
function asksStatusPort({ healthCheck: { value: check }, target, backend }: TrafficPath): boolean {
  if (target.value !== 'pod' || !check?.protocol.startsWith('HTTP')) return false;
  return backend.targets.some(
    ({ container, number }) =>
      container &&
      number !== check.port &&
      probedPort(container, container.get('readinessProbe', 'httpGet')) === check.port,
  );
}

const proxyProtocol: Rule = {
  id: 'aws-proxy-protocol',
  severity: Severity.ERROR,
  summary: 'The PROXY protocol is on where it cannot work.',
  explanation:
    'A Classic ELB has it for TCP and SSL listeners only. An NLB puts the header on its health checks too, and ' +
    'kube-proxy, which answers them under externalTrafficPolicy: Local, cannot read it.',
  source: `${CONTROLLER}: docs/guide/service/nlb.md; Classic Load Balancer guide: Configure proxy protocol`,
  check({ cluster, report }) {
    for (const path of servicePaths(cluster)) {
      const at = proxyProtocolOf(path);
      if (!at) continue;
      const severity = errorUnlessInferred(path);
      const check = path.healthCheck.value;
      if (path.listeners.some(({ protocol }) => protocol.startsWith('HTTP'))) {
        const message = 'The PROXY protocol is for TCP and SSL listeners; with these HTTP listeners, requests fail.';
        const fix = `Remove it and read X-Forwarded-For, or set ${SERVICE_PREFIX}backend-protocol: tcp.`;
        report({ at, subject: 'listener', severity, message, fix });
      } else if (path.balancer !== Aws.CLASSIC && check?.port === 'node' && check.protocol !== 'TCP') {
        const message = "The NLB sends the PROXY header to kube-proxy's health check too, so every node is unhealthy.";
        const fix = 'Use ip targets or externalTrafficPolicy: Cluster, or turn the PROXY protocol off.';
        report({ at, subject: 'node-check', severity, message, fix });
      } else if (path.balancer === Aws.NLB && asksStatusPort(path)) {
        const message = `The NLB sends the PROXY header to the health check on port ${check?.port} too, which the kubelet probes without one. Unless that port takes both, every pod is unhealthy.`;
        const fix = `Set ${SERVICE_PREFIX}healthcheck-port: traffic-port, or use a TCP check.`;
        report({ at, subject: 'pod-check', severity: Severity.WARNING, message, fix });
      }
    }
  },
};

const healthPathIgnored: Rule = {
  id: 'aws-health-path-ignored',
  severity: Severity.WARNING,
  summary: 'A health check path is set, but the check only opens a connection.',
  explanation: 'The path counts for HTTP and HTTPS checks only, and setting it does not change the protocol.',
  source: `${CLOUD_PROVIDER}: pkg/providers/v1/aws_loadbalancer.go; ${CONTROLLER}: pkg/service/model_build_target_group.go`,
  check({ cluster, report }) {
    for (const { entry, healthCheck } of servicePaths(cluster)) {
      const at = setting(entry, 'healthcheck-path');
      if (!at.text || !healthCheck.value || healthCheck.value.path) continue;
      report({
        at,
        message: `The balancer never asks for ${quote(at.text)}: its check only connects, so a failing target keeps its traffic.`,
        fix: `Set ${SERVICE_PREFIX}healthcheck-protocol: ${healthCheck.value.protocol === 'TLS' ? 'HTTPS' : 'HTTP'}, or remove the path.`,
      });
    }
  },
};

export const SERVICE_RULES: readonly Rule[] = [sslPorts, proxyProtocol, healthPathIgnored];

/** AWS refuses a Classic or ALB health check that may take as long as the time between two. Both default to 5 s. */
export function slowHealthCheck(timeoutAt: Field, intervalAt: Field, usualInterval: number): Problem | undefined {
  const timeout = parseInteger(timeoutAt.text) ?? 5;
  const interval = parseInteger(intervalAt.text) ?? usualInterval;
  // An interval below 5 is out of range, which is a fault of its own.
  if (timeout < interval || interval < 5) return undefined;
  return {
    at: timeoutAt.exists ? timeoutAt : intervalAt,
    restsOn: [timeoutAt, intervalAt].filter(({ exists }) => exists),
    message: `AWS refuses a health check whose timeout (${timeout} s) is not below its interval (${interval} s), so the balancer is not set up or updated.`,
    fix: `Set ${String(timeoutAt.path.at(-1))} to "${interval - 1}" or less, or raise the interval.`,
  };
}
