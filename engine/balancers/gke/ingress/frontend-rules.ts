import { type Cluster, errorUnlessInferred } from '../../../model/cluster';
import { asList } from '../../../model/collections';
import { INGRESS_CLASS_ANNOTATION } from '../../../model/ingress-routes';
import type { Manifest } from '../../../model/manifest';
import { type Problem, type Rule, Severity } from '../../../model/rule';
import { GKE_DOCS, INGRESS_GCE } from '../facts';
import { GKE_INGRESS } from '../rules';
import { balancerOf, Key, staticIpKey } from './facts';
import { allowsHttp, hasCertificate, redirectOf, staticIpOf } from './frontend';

/** A check of each GKE Ingress. A problem with no severity of its own is an error unless the class is a guess. */
export function eachIngress(
  find: (ingress: Manifest, cluster: Cluster) => Problem | Problem[] | undefined,
): Rule['check'] {
  return ({ cluster, report }) => {
    for (const ingress of cluster.ownedBy(GKE_INGRESS)) {
      const found = find(ingress, cluster);
      if (!found) continue;
      const severity = errorUnlessInferred(cluster.owners.get(ingress));
      for (const problem of asList(found)) report({ severity, ...problem });
    }
  };
}

const ADD_CERTIFICATE = `Add spec.tls, or name a ManagedCertificate in ${Key.MANAGED_CERTIFICATES}`;

const classIgnored: Rule = {
  id: 'gke-ingress-class-ignored',
  severity: Severity.ERROR,
  summary: 'A GKE class is named in spec.ingressClassName, where GKE does not look.',
  explanation:
    `GKE goes by the ${INGRESS_CLASS_ANNOTATION} annotation, and skips an Ingress that has only the field. ` +
    'The warning that the annotation is deprecated does no harm.',
  source: `${INGRESS_GCE}/utils/utils.go`,
  check: eachIngress((ingress) => {
    const at = ingress.get('spec', 'ingressClassName');
    if (!at.text || ingress.annotation(INGRESS_CLASS_ANNOTATION).text) return undefined;
    return {
      at,
      message: `No balancer is made, and the Ingress never gets an address: GKE skips an Ingress whose class, ${at.text}, is only in spec.ingressClassName.`,
      fix: `Replace the field with the annotation ${INGRESS_CLASS_ANNOTATION}: ${at.text}.`,
    };
  }),
};

const redirectUnusable: Rule = {
  id: 'gke-redirect-unusable',
  severity: Severity.ERROR,
  summary: 'A GKE Ingress has a redirect to HTTPS that cannot work.',
  explanation: "A FrontendConfig's redirect needs an external Ingress with both port 80 and a certificate.",
  source: `${GKE_DOCS}/how-to/ingress-configuration#https_redirect`,
  check: eachIngress((ingress, { index }) => {
    if (!redirectOf(index, ingress)) return undefined;
    const at = ingress.annotation(Key.FRONTEND_CONFIG);
    if (balancerOf(ingress).internal) {
      return {
        at,
        message:
          'The Ingress stops syncing: its FrontendConfig redirects to HTTPS, which an internal Ingress cannot do.',
        fix: `Remove this annotation and set ${Key.ALLOW_HTTP}: "false", or move to a Gateway of class gke-l7-rilb.`,
      };
    }
    if (!hasCertificate(ingress)) {
      const message = 'Every request is redirected to port 443, which is closed: the Ingress has no certificate.';
      return allowsHttp(ingress) ? { at, message, fix: `${ADD_CERTIFICATE}.` } : undefined;
    }
    if (allowsHttp(ingress)) return undefined;
    return {
      at: ingress.annotation(Key.ALLOW_HTTP),
      message:
        'HTTP clients get no answer: the FrontendConfig is to redirect them, but this annotation closes port 80.',
      fix: `Remove ${Key.ALLOW_HTTP}; the redirect already keeps plain HTTP from the app.`,
    };
  }),
};

const noFrontend: Rule = {
  id: 'gke-no-frontend',
  severity: Severity.ERROR,
  summary: 'GKE opens no port for an Ingress.',
  explanation:
    'With port 80 closed, an Ingress needs a certificate. An internal one can have both ports only on a reserved ' +
    'address that they share.',
  source: `${INGRESS_GCE}/loadbalancers/l7.go`,
  check: eachIngress((ingress) => {
    const [at, plain, secure] = [ingress.annotation(Key.ALLOW_HTTP), allowsHttp(ingress), hasCertificate(ingress)];
    if (!plain && !secure) {
      const message = 'Nothing listens: this annotation closes port 80, and there is no certificate for port 443.';
      return { at, message, fix: `${ADD_CERTIFICATE}, or remove ${Key.ALLOW_HTTP}.` };
    }
    if (!plain || !secure || staticIpOf(ingress).text || !balancerOf(ingress).internal) return undefined;
    return {
      at,
      message: 'Nothing listens: GKE refuses an internal Ingress with both HTTP and HTTPS and no reserved address.',
      fix: `Set ${Key.ALLOW_HTTP}: "false", or name an address with the purpose SHARED_LOADBALANCER_VIP in ${Key.REGIONAL_IP}.`,
    };
  }),
};

const staticIpScope: Rule = {
  id: 'gke-static-ip-scope',
  severity: Severity.ERROR,
  summary: 'An Ingress names a global address where it needs a regional one, or the reverse.',
  explanation: 'An external Ingress takes a global address and an internal one a regional address. None takes both.',
  source: `${INGRESS_GCE}/annotations/ingress.go`,
  check: eachIngress((ingress) => {
    const right = staticIpKey(balancerOf(ingress));
    const [wrong, scope] = right === Key.GLOBAL_IP ? [Key.REGIONAL_IP, 'global'] : [Key.GLOBAL_IP, 'regional'];
    if (!ingress.annotation(wrong).text) return undefined;
    const [at, fix] = [ingress.annotation(wrong), `Remove ${wrong}, and name a ${scope} address in ${right}.`];
    if (ingress.annotation(right).text) {
      return { at, message: 'The Ingress stops syncing: it names both a global and a regional address.', fix };
    }
    const message = `Unless this address is in fact ${scope}, the Ingress stops syncing: GKE looks only for a ${scope} one.`;
    return { at, severity: Severity.WARNING, message, fix };
  }),
};

export const FRONTEND_RULES = [classIgnored, redirectUnusable, noFrontend, staticIpScope];
