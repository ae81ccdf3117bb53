import type { ChangeContext, ChangeRule } from '../../../model/change';
import type { Field, Manifest } from '../../../model/manifest';
import { type Problem, Severity } from '../../../model/rule';
import { listOf, quote } from '../../../model/text';
import type { TrafficPath } from '../../../model/traffic-path';
import { commaList } from '../../shared/annotations';
import { GKE_DOCS, INGRESS_GCE } from '../facts';
import { NEG } from '../annotations';
import { GKE_INGRESS } from '../rules';
import { HEALTH_ADVICE } from './annotations';
import { inferredProbe, settingsOf } from './backend';
import { balancerOf, Key } from './facts';
import { allowsHttp, frontendConfigOf, hasCertificate, staticIpOf } from './frontend';
import { configRemoved } from './removal-changes';

/** The Ingresses that keep their balancer, old and new. A changed class is another rule's. */
function keptIngresses({ before, after, counterpart }: ChangeContext): [Manifest, Manifest][] {
  return after.ownedBy(GKE_INGRESS).flatMap((now): [Manifest, Manifest][] => {
    const old = counterpart(now);
    return old && before.owners.get(old)?.balancer === GKE_INGRESS && balancerOf(old) === balancerOf(now)
      ? [[old, now]]
      : [];
  });
}

/** One old and one new path, with the new Service, for each Service port that stays a backend. */
function keptBackends({ before, after, counterpart }: ChangeContext): [TrafficPath, TrafficPath, Manifest][] {
  const portOf = (path: TrafficPath): number | undefined => path.backend.servicePort?.get('port').number;
  const olds = new Map<Manifest | undefined, Map<number | undefined, TrafficPath>>();
  for (const path of before.pathsOf(GKE_INGRESS)) {
    olds.set(path.backend.service, (olds.get(path.backend.service) ?? new Map()).set(portOf(path), path));
  }
  return after.pathsOf(GKE_INGRESS).flatMap((now): [TrafficPath, TrafficPath, Manifest][] => {
    const { service } = now.backend;
    const was = service && counterpart(service);
    const old = was && olds.get(was)?.get(portOf(now));
    return service && old ? [[old, now, service]] : [];
  });
}

/** An address that nobody reserved belongs to the forwarding rule of port 80, or to that of 443 while it is alone. */
function unreservedAddressMove(old: Manifest, now: Manifest): Problem | undefined {
  // With both ports open the controller reserves the address itself, and keeps it when one closes.
  const wasReserved =
    (allowsHttp(old) && hasCertificate(old)) || old.annotation('ingress.kubernetes.io/static-ip').exists;
  if (wasReserved || allowsHttp(old) === allowsHttp(now) || !hasCertificate(allowsHttp(old) ? now : old)) {
    return undefined;
  }
  return {
    at: allowsHttp(now) ? now.annotation(Key.ALLOW_HTTP) : staticIpOf(now),
    severity: Severity.WARNING,
    subject: 'unreserved',
    message: `The Ingress has no reserved address, so ${allowsHttp(now) ? 'opening' : 'closing'} port 80 gives it a new one, and HTTPS moves there. Clients of the old address are cut off until DNS follows.`,
    fix: `First reserve the current address (gcloud compute addresses create NAME --addresses IP), and name it in ${staticIpOf(now).path.at(-1)}.`,
  };
}

const addressChanged: ChangeRule = {
  id: 'gke-ingress-address-changed',
  severity: Severity.ERROR,
  summary: 'A GKE Ingress names another reserved address, or loses one that was never reserved.',
  explanation: 'The forwarding rules are deleted and made again on the new address, while DNS still has the old one.',
  source: `${INGRESS_GCE}/loadbalancers/forwarding_rules.go`,
  check(context) {
    for (const [old, now] of keptIngresses(context)) {
      const [{ text: was }, at] = [staticIpOf(old), staticIpOf(now)];
      const moved = was || at.text ? undefined : unreservedAddressMove(old, now);
      if (moved) context.report(moved);
      if (was === at.text) continue;
      const cut = 'its forwarding rules are made again, and clients of the old address are cut off';
      context.report({
        at,
        severity: was && at.text ? Severity.ERROR : Severity.WARNING,
        message: at.text
          ? `Unless ${quote(at.text)} is the address that the Ingress has now, ${cut}.`
          : `The Ingress is no longer tied to ${quote(was)}, and gets a new address when its forwarding rules are next made.`,
        fix: was
          ? `Keep ${quote(was)}. To move, add a second Ingress on the new address, move DNS, then remove this one.`
          : 'Reserve the current address under this name first: gcloud compute addresses create NAME --addresses IP.',
      });
    }
  },
};

/** BackendConfig fields that the controller leaves alone once their block is gone, with the value that undoes each. */
const LINGERING: readonly (readonly [readonly string[], string | number | boolean])[] = [
  [['timeoutSec'], 30],
  [['connectionDraining', 'drainingTimeoutSec'], 0],
  [['sessionAffinity', 'affinityType'], 'NONE'],
  [['healthCheck', 'requestPath'], '/'],
  [['cdn', 'enabled'], false],
  [['iap', 'enabled'], false],
  [['securityPolicy', 'name'], ''],
];

const settingLingers: ChangeRule = {
  id: 'gke-removed-setting-stays',
  severity: Severity.WARNING,
  summary: 'A setting leaves a BackendConfig or FrontendConfig, and stays in force.',
  explanation:
    'The controller writes the fields that it finds and resets none, so the cloud keeps the last value, until the ' +
    'balancer is one day made again without it. Write the default instead of removing the field.',
  source: `${GKE_DOCS}/how-to/ingress-configuration#removing_the_configuration_specified_in_a_frontendconfig_or_backendconfig`,
  check(context) {
    const { before, after } = context;
    for (const [old, now, service] of keptBackends(context)) {
      const [was, { known, spec }] = [settingsOf(before.index, old.backend).spec, settingsOf(after.index, now.backend)];
      if (!was || !known) continue;
      const gone = LINGERING.flatMap(([keys, reset]) => {
        const block = keys[0] === 'healthCheck' ? spec?.get(...keys) : spec?.get(keys[0]);
        return block?.exists ? [] : [{ was: was.get(...keys), reset, block }];
      });
      if (!spec) reportLingering(context, service.annotation(Key.BACKEND_CONFIG), gone);
      for (const setting of gone) if (setting.block) reportLingering(context, setting.block, [setting]);
    }
    for (const [old, now] of keptIngresses(context)) {
      const at = frontendConfigOf(after.index, now)?.get('spec', 'sslPolicy') ?? now.annotation(Key.FRONTEND_CONFIG);
      const was = frontendConfigOf(before.index, old)?.get('spec', 'sslPolicy');
      if (was && !at.exists) reportLingering(context, at, [{ was, reset: '' }]);
    }
  },
};

/** One finding for all the settings that one edit drops. It covers their fields, whose removal does nothing else. */
function reportLingering(context: ChangeContext, at: Field, gone: readonly { was: Field; reset: unknown }[]): void {
  const settings = gone.filter(({ was, reset }) => was.exists && was.value !== reset);
  if (!settings.length) return;
  const { kind, label } = settings[0].was.manifest;
  const written = (value: (setting: (typeof gone)[number]) => unknown): string =>
    listOf(
      settings.map((setting) => `${setting.was.path.join('.')}: ${quote(value(setting))}`),
      'and',
    );
  const problem = {
    at,
    restsOn: settings.map(({ was }) => was),
    message: `${label} no longer sets ${written(({ was }) => was.value)}, but the balancer keeps that: GKE resets nothing.`,
    fix: `Keep the ${kind} attached, with ${written(({ reset }) => reset)} to undo it.`,
    covers: settings.map(({ was }) => context.counterpart(was.manifest)?.get(...was.path) ?? was),
  };
  context.report(problem);
}

const probeIgnored: ChangeRule = {
  id: 'gke-probe-edit-ignored',
  severity: Severity.WARNING,
  summary: 'A readiness probe changes its path, and the health check that GKE derived from it does not.',
  explanation: 'GKE reads the probe once, when it makes the health check. Only a BackendConfig changes it later.',
  source: `${INGRESS_GCE}/healthchecks/healthcheck.go`,
  check(context) {
    const { before, after, report } = context;
    for (const [old, now] of keptBackends(context)) {
      const sides = [settingsOf(before.index, old.backend), settingsOf(after.index, now.backend)];
      if (sides.some(({ known, spec }) => !known || spec?.get('healthCheck', 'requestPath').exists)) continue;
      const [was, at] = [old.healthCheck.value?.path, inferredProbe(now.backend)?.get('httpGet', 'path')];
      if (!at || was === undefined || was === (at.string ?? '/')) continue;
      report({
        at,
        subject: was,
        message: `The balancer goes on checking ${quote(was)}: GKE reads a readiness probe only once. If the new pods do not answer 200 there, every request gets a 502.`,
        fix: HEALTH_ADVICE,
      });
    }
  },
};

const backendsRemade: ChangeRule = {
  id: 'gke-backends-remade',
  severity: Severity.WARNING,
  summary: 'A backend of a GKE Ingress moves between node ports and pod addresses.',
  explanation: 'GKE makes a new backend service, and sends traffic to it before its health check has passed.',
  source: `${INGRESS_GCE}/utils/serviceport.go`,
  check(context) {
    for (const [old, now, service] of keptBackends(context)) {
      const [was, is] = [old.target.value, now.target.value];
      if (was === is || !is) continue;
      const targets = is === 'pod' ? 'pod addresses' : 'node ports';
      context.report({
        at: service.annotation(NEG),
        message: `${was ? 'The' : 'Unless it has them already, the'} balancer gets a new backend service with ${targets}, and requests fail until its health check passes.`,
        fix: 'Make the change off-peak, or put a second Service behind a second Ingress and move DNS.',
      });
    }
  },
};

const certificateReissued: ChangeRule = {
  id: 'gke-certificate-reissued',
  severity: Severity.WARNING,
  summary: 'The domains of a ManagedCertificate in use change.',
  explanation: 'A Google certificate cannot be edited. It is deleted and issued again, with no overlap.',
  source: 'https://github.com/GoogleCloudPlatform/gke-managed-certs/blob/master/pkg/controller/sync/sync.go',
  check(context) {
    const domains = (certificate: Manifest): string => certificate.get('spec', 'domains').strings.sort().join();
    for (const [, ingress] of keptIngresses(context)) {
      for (const name of commaList(ingress.annotation(Key.MANAGED_CERTIFICATES))) {
        const now = context.after.index.find('ManagedCertificate', name, ingress);
        const old = now && context.counterpart(now);
        if (!now || !old || domains(old) === domains(now)) continue;
        context.report({
          at: now.get('spec', 'domains'),
          message: 'The certificate is issued anew, and HTTPS may fail for all of its domains until that is done.',
          fix: `Add a second ManagedCertificate to ${Key.MANAGED_CERTIFICATES}, and remove this one once that is Active.`,
        });
      }
    }
  },
};

export const CHANGE_RULES = [
  addressChanged,
  settingLingers,
  probeIgnored,
  backendsRemade,
  certificateReissued,
  configRemoved,
];
