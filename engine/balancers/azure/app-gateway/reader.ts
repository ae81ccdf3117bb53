import type { Features } from '../../../model/features';
import { ingressClassOf, ingressOutlines } from '../../../model/ingress-routes';
import type { Manifest } from '../../../model/manifest';
import type { ManifestIndex } from '../../../model/manifest-index';
import { AppProtocol } from '../../../model/protocol';
import type { BalancerReader } from '../../../model/reader';
import { type HopFacts, type Link, routeOf } from '../../../model/route';
import type { Settings } from '../../../model/settings';
import { type Affinity, type Fact, fact } from '../../../model/traffic-path';
import { commaList, parseInteger } from '../../shared/annotations';
import { claimProxyIngress } from '../../shared/proxy';
import { ADVICE, ANNOTATIONS } from './annotations';
import { backendProtocolOf, healthCheckOf, whyProbeIgnored } from './backend';
import { CLASS_NAME, COMMON_COOKIE, CONTROLLER, isOn, NAME, PREFIX, RELEASE, setting, USUAL_TIMEOUT } from './facts';
import { listenersOf } from './listeners';
import { matchOf } from './paths';
import { RULES } from './rules';

const SIGNS = { controller: /^azure\/application-gateway/, className: CLASS_NAME, prefix: PREFIX };

function isNamed(manifest: Manifest, index: ManifestIndex): boolean {
  if (manifest.kind !== 'Ingress') return false;
  const { name, controller } = ingressClassOf(index, manifest);
  return controller ? SIGNS.controller.test(controller) : name === CONTROLLER || name === CLASS_NAME;
}

/** A distinct name is a hash of the Service's. */
function affinityOf(ingress: Manifest): Fact<Affinity> {
  const at = setting(ingress, 'cookie-based-affinity');
  if (!isOn(ingress, 'cookie-based-affinity')) return fact({ kind: 'none' }, at);
  const name = isOn(ingress, 'cookie-based-affinity-distinct-name') ? undefined : COMMON_COOKIE;
  return fact({ kind: 'cookie', cookie: { name } }, at);
}

function hopFacts(link: Link, settings: Settings): HopFacts {
  const { entry } = link;
  const [timeout, drain] = [setting(entry, 'request-timeout'), setting(entry, 'connection-draining-timeout')];
  return {
    protocol: fact(AppProtocol.HTTP),
    target: fact('pod'),
    source: { kind: 'network' },
    backendProtocol: backendProtocolOf(link),
    affinity: affinityOf(entry),
    timeout: fact({ seconds: parseInteger(timeout.text) ?? USUAL_TIMEOUT, kind: 'idle' }, timeout),
    upgrades: fact(true),
    healthCheck: healthCheckOf(link, settings),
    release: {
      ...RELEASE,
      ...(isOn(entry, 'connection-draining') && { drain: parseInteger(drain.text) ?? USUAL_TIMEOUT }),
    },
  };
}

/** A firewall policy and a rewrite rule set are kept in Azure, or in a kind that is not read. */
function featuresOf(ingress: Manifest): Features {
  const prefix = setting(ingress, 'backend-path-prefix');
  const unseen = ['waf-policy-for-path', 'rewrite-rule-set', 'rewrite-rule-set-custom-resource']
    .map((key) => setting(ingress, key))
    .filter((at) => at.text);
  return {
    ...(prefix.text && { rewrite: fact({ kind: 'prefix', to: prefix.text }, prefix) }),
    ...(unseen.length && { unseen }),
  };
}

/** Azure's Application Gateway Ingress Controller. */
export const azureAppGatewayReader: BalancerReader = {
  name: NAME,
  platformOf: (manifest, index) => (isNamed(manifest, index) ? 'azure' : undefined),
  claim: (entry, surroundings) =>
    isNamed(entry, surroundings.index) ? 'stated' : claimProxyIngress(entry, surroundings, SIGNS),
  loadBalancerOf: (ingress) => `the gateway's ${isOn(ingress, 'use-private-ip') ? 'private' : 'public'} address`,
  read(ingress, { index, settings }) {
    const moreHosts = commaList(setting(ingress, 'hostname-extension'));
    const common = {
      features: featuresOf(ingress),
      pathSyntax: 'own',
      acceptsTargetPort: true,
      advice: ADVICE,
    } as const;
    return ingressOutlines(index, ingress).map((outline) =>
      routeOf(
        { ...outline, hosts: [...new Set([...outline.hosts, ...moreHosts])] },
        { ...common, match: matchOf(outline.match), listeners: listenersOf(ingress, outline.hosts.at(0)) },
        (link) => hopFacts(link, settings),
      ),
    );
  },
  whyProbeIgnored,
  annotations: [ANNOTATIONS],
  rules: RULES,
  changeRules: [],
};
