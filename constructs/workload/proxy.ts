import { ProxyEnv } from '../../engine/model/drain-proxy';
import type { ProxyTimings } from '../../engine/model/shutdown-plan';
import type { Container } from './pod-spec';
import { declaredPort, probeByNumber } from './ports';
import { timeToFail } from '../../engine/model/pod-stop';
import { POD_IP, PROXY_SCRIPT, proxyConfigs, type ProxyPorts, READY_PATH } from './proxy-config';

export const PROXY_NAME = 'evenkeel-proxy';
const PROBE = { periodSeconds: 2, timeoutSeconds: 2, failureThreshold: 3 };

/** Seconds from a pod's deletion until its proxy can have made it unready. */
export const PROXY_TIME_TO_UNREADY = timeToFail(PROBE);

/** The proxy of `Drain.proxy()`, but for its timings. */
export interface PodProxy {
  readonly image: string;
  readonly ports: ProxyPorts;
  readonly appPort: number;
  /** The name that it takes over from the app's port. */
  readonly portName: string;
}

/** The proxy's container, which takes the name of the app's port. It has no preStop, so it drains from the deletion on. */
export function proxyBefore(
  app: Container,
  { image, ports, appPort, portName }: PodProxy,
  timings: ProxyTimings,
  failsReadiness: boolean,
): Container {
  const declared = declaredPort([app], appPort);
  if (declared) {
    probeByNumber(app, declared);
    delete declared.name;
  }
  const variables = {
    [ProxyEnv.APP_PORT]: appPort,
    [ProxyEnv.LISTEN]: timings.delay + timings.sockets,
    [ProxyEnv.FINISH]: timings.finish,
    [ProxyEnv.FAIL_READINESS]: failsReadiness,
    ...proxyConfigs(ports, timings),
  };
  return {
    name: PROXY_NAME,
    image,
    command: ['sh', '-c', PROXY_SCRIPT],
    ports: [{ name: portName, containerPort: ports.traffic, protocol: 'TCP' }],
    env: [
      // Apps trust what comes from loopback, so the proxy dials the address that anyone else would.
      { name: POD_IP, valueFrom: { fieldRef: { apiVersion: 'v1', fieldPath: 'status.podIP' } } },
      ...Object.entries(variables).map(([name, value]) => ({ name, value: String(value) })),
    ],
    readinessProbe: { httpGet: { path: READY_PATH, port: ports.health }, ...PROBE },
    // The shell ends with the process that carries the traffic. This finds that the other one is gone.
    livenessProbe: { tcpSocket: { port: ports.health }, periodSeconds: 10, timeoutSeconds: 5, failureThreshold: 3 },
    resources: { requests: { cpu: '25m', memory: '32Mi' } },
  };
}
