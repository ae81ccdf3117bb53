import { agreesToHttp2 } from '../../../model/protocol';
import type { Problem } from '../../../model/rule';
import type { TrafficPath } from '../../../model/traffic-path';
import { SERVICE_PREFIX, setting } from '../facts';

/** Over TLS, a client takes HTTP/2 only if the listener offers it. */
export function offersNoHttp2({ entry, listeners, backend }: TrafficPath): Problem | undefined {
  const at = setting(entry, 'alpn-policy');
  if (listeners.at(0)?.protocol !== 'TLS' || /^HTTP2/.test(at.text ?? '') || !agreesToHttp2(backend)) return undefined;
  return {
    at,
    message:
      'The NLB ends TLS for a port that needs HTTP/2, and does not offer HTTP/2 in the handshake. Clients that insist on that, as most gRPC libraries do, cannot connect.',
    fix: `Set ${SERVICE_PREFIX}alpn-policy: HTTP2Preferred.`,
  };
}
