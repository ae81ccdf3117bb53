import { argumentsOf, type Proxy } from '../../model/proxy';
import { fact, UNKNOWN } from '../../model/traffic-path';
import { TRAEFIK_NAMESPACE } from './facts';

export const TRAEFIK_PROXY: Proxy = {
  name: 'Traefik',
  image: /(^|[/-])traefik([:@]|$)/,
  appLabel: /^traefik$/,
  namespace: TRAEFIK_NAMESPACE,
  expectsProxyProtocol(_index, pods, port) {
    const flags = (pods ? argumentsOf(pods) : []).flatMap((at) => {
      const [, entryPoint, setting] = /^--entrypoints\.([\w-]+)\.(.+)/.exec(at.string?.toLowerCase() ?? '') ?? [];
      return entryPoint ? [{ at, entryPoint, setting }] : [];
    });
    const own = flags.find(({ setting }) => /^address=[^:]*:(\d+)(\/tcp)?$/.exec(setting)?.[1] === String(port));
    const on = flags.find(
      ({ entryPoint, setting }) => setting.startsWith('proxyprotocol.') && (!own || entryPoint === own.entryPoint),
    );
    if (on) return port === undefined || own ? fact(true, on.at) : UNKNOWN;
    // Entry points that are not in the flags are in a file.
    return own ? fact(false) : UNKNOWN;
  },
  proxyProtocolOptional: true,
  proxyProtocolAdvice:
    "add --entryPoints.NAME.proxyProtocol.trustedIPs with the balancer's range, for each entry point",
  addressHeader: (_index, list) => (list.get('ipStrategy').exists ? list.get('ipStrategy') : undefined),
};
