import { absent } from '../../../model/absent';
import { errorUnlessInferred } from '../../../model/cluster';
import { ruleOf } from '../../../model/gateway-routes';
import { nearMiss } from '../../../model/near-miss';
import { type Rule, Severity } from '../../../model/rule';
import { listOf, quote } from '../../../model/text';
import { backendTlsPolicy } from '../../shared/proxy-gateway';
import { TRAEFIK_SOURCE, traefikFlags } from '../facts';
import { unverifiablePod } from '../rules';
import { ENTRY_POINT_PORTS, NAME, STICKINESS_ADVICE } from './facts';
import { backendRefsOf, namesTraefikService, traefikServiceAt } from '../services';

const SOURCE = `${TRAEFIK_SOURCE}/provider/kubernetes/gateway/httproute.go`;

const ignoredStickiness: Rule = {
  id: 'traefik-gateway-not-sticky',
  severity: Severity.WARNING,
  summary: "Stickiness is set where Traefik's Gateway provider does not pin a pod.",
  explanation:
    'That provider ignores `sessionPersistence`. In a TraefikService, ' +
    '`weighted.sticky` picks a Service and not a pod; only the cookie on an entry of `weighted.services` does that.',
  source: SOURCE,
  check({ cluster, report }) {
    const paths = cluster.pathsOf(NAME).filter((path) => path.affinity.value?.kind === 'none');
    const outcome = 'so the requests of one client are spread over all pods.';
    for (const path of paths) {
      const persistence = ruleOf(path).get('sessionPersistence');
      const weighted = traefikServiceAt(cluster.index, path.at)?.get('spec', 'weighted');
      if (persistence.exists) {
        const fix = `Remove it. ${STICKINESS_ADVICE}`;
        report({ at: persistence, message: `Traefik ignores sessionPersistence, ${outcome}`, fix });
      } else if (weighted?.get('sticky').exists && !weighted.get('services', 1).exists) {
        const fix = 'Move sticky into the entry of weighted.services.';
        report({ at: weighted.get('sticky'), message: `weighted.sticky picks a Service, not a pod, ${outcome}`, fix });
      }
    }
  },
};

const ignoredTimeouts: Rule = {
  id: 'traefik-gateway-timeouts',
  severity: Severity.INFO,
  summary: "An HTTPRoute sets timeouts, which Traefik's Gateway provider ignores.",
  explanation: 'Timeouts are optional in the Gateway API. Traefik waits for a response for as long as the client does.',
  source: SOURCE,
  check({ cluster, report }) {
    for (const path of cluster.pathsOf(NAME)) {
      const at = ruleOf(path).get('timeouts');
      if (!at.exists) continue;
      const fix = 'Remove it. For a limit, use a TraefikService whose ServersTransport has forwardingTimeouts.';
      report({ at, message: 'Traefik ignores the timeouts of an HTTPRoute, so slow requests are not cut off.', fix });
    }
  },
};

const APP_PROTOCOLS = ['http', 'https', 'kubernetes.io/h2c', 'kubernetes.io/ws', 'kubernetes.io/wss'];

const unknownAppProtocol: Rule = {
  id: 'traefik-gateway-app-protocol',
  severity: Severity.ERROR,
  summary: "A Service port has an `appProtocol` that Traefik's Gateway provider refuses.",
  explanation: `That provider fails a backend whose appProtocol is not ${listOf(APP_PROTOCOLS)}.`,
  source: SOURCE,
  check({ cluster, report }) {
    for (const path of cluster.pathsOf(NAME)) {
      const at = path.backend.servicePort?.get('appProtocol');
      if (!at?.string || APP_PROTOCOLS.includes(at.string.toLowerCase())) continue;
      if (namesTraefikService(path.at) || backendTlsPolicy(cluster.index, path.backend)) continue;
      report({
        at,
        severity: errorUnlessInferred(path),
        message: `Traefik does not know the appProtocol ${quote(at.string)}, so it answers 500 for this backend.`,
        fix: `Remove appProtocol, or set it to ${listOf(APP_PROTOCOLS)}.`,
      });
    }
  },
};

const listenerPort: Rule = {
  id: 'traefik-gateway-listener-port',
  severity: Severity.WARNING,
  summary: "A Gateway's listener has a port that is not one of Traefik's entry points.",
  explanation:
    "Traefik opens no port for a listener; it looks for an entry point with that port in its own pod. The Helm chart's " +
    'are 8000 and 8443, behind a Service with 80 and 443.',
  source: `${TRAEFIK_SOURCE}/provider/kubernetes/gateway/kubernetes.go`,
  check({ cluster, report }) {
    const flags = traefikFlags(cluster.index).matchAll(/^--entrypoints\.[\w-]+\.address=.*:(\d+)/gm);
    const known = new Set([...flags].map(([, port]) => Number(port)));
    const ports = known.size ? [...known] : Object.values(ENTRY_POINT_PORTS);
    for (const listener of cluster.ownedBy(NAME).flatMap((gateway) => gateway.get('spec', 'listeners').items)) {
      const at = listener.get('port');
      const port = at.number;
      if (port === undefined || (known.size ? known.has(port) : port !== 80 && port !== 443)) continue;
      const whose = known.size ? 'The Traefik in the input has' : "Traefik's Helm chart makes";
      report({
        at,
        severity: known.size ? Severity.WARNING : Severity.INFO,
        message: `This listener serves nothing unless Traefik has an entry point on port ${port}. ${whose} ${listOf(ports, 'and')}.`,
        fix: "Use the port on which the entry point listens in Traefik's pod, not the port of Traefik's Service.",
      });
    }
  },
};

const missingTraefikService: Rule = {
  id: 'traefik-service-missing',
  severity: Severity.WARNING,
  summary: 'A backendRef names a TraefikService that is not in the input, while a similar one is.',
  explanation: 'Traefik disables a route whose TraefikService does not exist.',
  source: SOURCE,
  check({ cluster, report }) {
    const { index } = cluster;
    const refs = cluster.ownedBy(NAME).flatMap(backendRefsOf).filter(namesTraefikService);
    const used = new Set(refs.map((ref) => traefikServiceAt(index, ref)));
    for (const ref of refs.filter((each) => !traefikServiceAt(index, each))) {
      const name = ref.get('name').text ?? '';
      const meant = nearMiss(index, 'TraefikService', name, ref.manifest, (candidate) => used.has(candidate));
      const certain = absent(cluster.settings, ref.get('name'), 'TraefikService', name, 'Requests get a 404.');
      if (certain && !meant) report(certain);
      if (!meant) continue;
      report({
        at: ref.get('name'),
        message: `There is no TraefikService ${quote(name)} beside the route; unless it exists elsewhere, requests get a 404.`,
        fix: meant.name === name ? "Move the TraefikService to the route's namespace." : `Write ${meant.name}.`,
      });
    }
  },
};

export const RULES: readonly Rule[] = [
  ignoredStickiness,
  ignoredTimeouts,
  unknownAppProtocol,
  listenerPort,
  missingTraefikService,
  unverifiablePod,
];
