import { errorUnlessInferred } from '../../../model/cluster';
import { groupBy, unique } from '../../../model/collections';
import { INGRESS_CLASS_ANNOTATION } from '../../../model/ingress-routes';
import type { Manifest } from '../../../model/manifest';
import { type Problem, type Rule, Severity } from '../../../model/rule';
import { quote } from '../../../model/text';
import { CLASS_NAME, COMMON_COOKIE, CONTROLLER, isOn, NAME, PREFIX, setting, SOURCE } from './facts';
import { hasCertificate, securedHosts } from './listeners';
import { pathUnmatched } from './paths';
import { updateRejected } from './rejected-update';

const ingressSkipped: Rule = {
  id: 'agic-ingress-skipped',
  severity: Severity.ERROR,
  summary: "Azure Application Gateway's controller skips a whole Ingress.",
  explanation: `It does so for a redirect with no certificate. And it takes ${CLASS_NAME} only in \`spec.ingressClassName\`; the class annotation must say ${CONTROLLER}.`,
  source: `${SOURCE}/controller/prune.go`,
  check({ cluster, report }) {
    for (const ingress of cluster.ownedBy(NAME)) {
      const at = ingress.annotation(INGRESS_CLASS_ANNOTATION);
      if (at.text === CLASS_NAME) {
        report({
          at,
          severity: Severity.WARNING,
          message: `The controller compares this annotation with ${quote(CONTROLLER)}, unless it was installed with another name. So it skips the Ingress, which gets no address.`,
          fix: `Remove the annotation, and set spec.ingressClassName: ${CLASS_NAME}.`,
        });
      }
      if (!isOn(ingress, 'ssl-redirect') || hasCertificate(ingress) || ingress.get('spec', 'tls', 0).exists) continue;
      report({
        at: setting(ingress, 'ssl-redirect'),
        severity: errorUnlessInferred(cluster.owners.get(ingress)),
        message:
          'The Ingress redirects to HTTPS and has no certificate, so the controller skips it: none of its routes is served.',
        fix: `Add spec.tls or ${PREFIX}appgw-ssl-certificate, or remove ${PREFIX}ssl-redirect.`,
      });
    }
  },
};

/** A host that `spec.tls` seems to cover, and that gets no HTTPS. */
function uncoveredHost(ingress: Manifest): Problem | undefined {
  const hosts = ingress.get('spec', 'rules').items.map((rule) => rule.get('host').string ?? '');
  const bare = new Set(hosts.filter((host) => !hasCertificate(ingress, host)));
  const outcome = 'So the gateway serves it over plain HTTP alone.';
  const nameless = ingress.get('spec', 'tls').items.find((entry) => {
    const listed = entry.get('hosts').strings;
    return !entry.get('secretName').text && (listed.length ? listed.some((host) => bare.has(host)) : bare.size > 0);
  });
  if (nameless) {
    const fix = `Set secretName, or name a certificate of the gateway in ${PREFIX}appgw-ssl-certificate.`;
    return {
      at: nameless,
      message: `This entry names no Secret, and there is no default certificate. ${outcome}`,
      fix,
    };
  }
  const host = [...bare].find((each) => securedHosts(ingress).has(each.replace(/^[^.]+/, '*')));
  if (!host) return undefined;
  return {
    at: ingress.get('spec', 'tls'),
    subject: host,
    message: `The controller compares hosts as text, so the wildcard in spec.tls does not cover ${quote(host)}. ${outcome}`,
    fix: `List ${host} in spec.tls.`,
  };
}

function redirectOnOwnPort(ingress: Manifest): Problem | undefined {
  const at = setting(ingress, 'override-frontend-port');
  if (!at.text || !isOn(ingress, 'ssl-redirect')) return undefined;
  return {
    at,
    message: `With ssl-redirect, both listeners get port ${at.text} and the plain one takes the place of the other. So HTTPS is not served.`,
    fix: `Remove ${PREFIX}ssl-redirect or ${PREFIX}override-frontend-port.`,
  };
}

function rootWithoutName(ingress: Manifest): Problem | undefined {
  const at = setting(ingress, 'appgw-trusted-root-certificate');
  const isHttps = setting(ingress, 'backend-protocol').text?.toLowerCase() === 'https';
  if (!at.text || !isHttps || setting(ingress, 'backend-hostname').text) return undefined;
  return {
    at,
    message:
      "With a trusted root and no backend-hostname, the gateway wants the pod's address as the name in its certificate. Any other gives 502.",
    fix: `Set ${PREFIX}backend-hostname to the name in the pod's certificate.`,
  };
}

const tlsUnusable: Rule = {
  id: 'agic-tls-unusable',
  severity: Severity.WARNING,
  summary: 'Azure Application Gateway does not set up the TLS that an Ingress asks for.',
  explanation:
    'A host gets HTTPS only if `spec.tls` lists it letter for letter beside a Secret, and not with both a redirect and a port ' +
    "of its own. With a private CA, the gateway must also be told the name in the pod's certificate.",
  source: `${SOURCE}/appgw/ingress_rules.go`,
  check({ cluster, report }) {
    for (const ingress of cluster.ownedBy(NAME)) {
      for (const problem of [uncoveredHost(ingress), redirectOnOwnPort(ingress), rootWithoutName(ingress)]) {
        if (problem) report(problem);
      }
    }
  },
};

const cookieShared: Rule = {
  id: 'agic-cookie-shared',
  severity: Severity.WARNING,
  summary: 'Two sticky backends on one host of Azure Application Gateway overwrite one cookie.',
  explanation: `Every backend's cookie is named ${COMMON_COOKIE}, unless its Ingress asks for a distinct name.`,
  source: `${SOURCE}/appgw/backendhttpsettings.go`,
  check({ cluster, report }) {
    const sticky = cluster.pathsOf(NAME).filter(({ affinity }) => affinity.value?.cookie?.name === COMMON_COOKIE);
    for (const paths of groupBy(sticky, ({ hosts }) => hosts.join()).values()) {
      const [first, second] = unique(paths.map(({ backend }) => backend.name));
      for (const entry of unique(paths.filter(({ backend }) => backend.name !== first).map((path) => path.entry))) {
        report({
          at: setting(entry, 'cookie-based-affinity'),
          message: `Service/${first} and Service/${second} set the same cookie on one host, so a client that uses both loses its pod at each switch.`,
          fix: `Annotate the Ingress with ${PREFIX}cookie-based-affinity-distinct-name: "true".`,
        });
      }
    }
  },
};

export const RULES: readonly Rule[] = [ingressSkipped, updateRejected, pathUnmatched, tlsUnusable, cookieShared];
