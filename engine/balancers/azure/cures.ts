import { type BalancerCures, type Cures, type FieldEdit, SOCKET_TIMEOUT } from '../../model/cure';
import type { TrafficPath } from '../../model/traffic-path';
import { NAME, setting } from './app-gateway/facts';
import { Azure } from './load-balancer/facts';
import { azureProbeKeys } from './load-balancer/probe';

function annotate({ entry }: TrafficPath, values: Readonly<Record<string, string | undefined>>): FieldEdit[] {
  return Object.entries(values).map(([key, value]) => ({ at: setting(entry, key), value }));
}

export const AZURE_CURES: Cures = {
  [NAME]: {
    cookie: (path) => annotate(path, { 'cookie-based-affinity': 'true' }),
    timeout: (path, _, seconds = SOCKET_TIMEOUT) => annotate(path, { 'request-timeout': String(seconds) }),
    drain: (path, _, seconds) =>
      annotate(path, { 'connection-draining': 'true', 'connection-draining-timeout': String(seconds) }),
    healthCheck(path, _, check) {
      if (check.tls !== (path.backendProtocol.value === 'tls')) {
        return "The gateway's check speaks what its traffic does.";
      }
      const port = check.followsTraffic ? undefined : String(check.port);
      return annotate(path, { 'health-probe-path': check.path, 'health-probe-port': port });
    },
  },
};

/** Azure Load Balancer. */
export const AZURE_SERVICE_CURES: BalancerCures = {
  timeout: ({ entry }, _, seconds = SOCKET_TIMEOUT) => [
    { at: entry.annotation(Azure.IDLE_MINUTES), value: String(Math.ceil(seconds / 60)) },
  ],
  healthCheck({ entry, at, healthCheck }, _, check) {
    const forPort = (setting: string, value: string): FieldEdit => {
      const [own, general = own] = azureProbeKeys(setting, at.get('port').number).map((key) => entry.annotation(key));
      const isAlone = !entry.get('spec', 'ports', 1).exists && setting === 'request-path';
      return { at: isAlone && !own.exists ? general : own, value };
    };
    const protocol = check.tls ? 'HTTPS' : 'HTTP';
    const speaks = healthCheck.value?.protocol === protocol ? [] : [forPort('protocol', protocol.toLowerCase())];
    return [...speaks, forPort('request-path', check.path)];
  },
};
