import { commaList } from '../../balancers/shared/annotations';
import { healthCheckMove } from '../../balancers/shared/health-check-moves';
import type { Cluster } from '../../model/cluster';
import { memoize } from '../../model/collections';
import type { Route } from '../../model/route';
import { Severity } from '../../model/rule';
import { someOf } from '../../model/text';
import type { ComparisonContext, NeutralRule } from '../comparison';

// What follows from each side is compared here, and not the fields: the health check that the balancer makes, and the
// certificate that has to be issued.

export const healthCheckMoved: NeutralRule = {
  id: 'health-check-moved',
  severity: Severity.WARNING,
  summary: "A balancer's health check moves to a path or a port that the running pods may lack.",
  explanation:
    'One health check covers old and new pods, and changes at once. The old pods fail it within seconds, so nothing ' +
    'serves until the new ones are ready. Serve both in one change, and move the check in the next.',
  check(context) {
    for (const path of context.edits.length ? context.after.paths : []) {
      const problem = healthCheckMove(path, 'port', context) ?? healthCheckMove(path, 'path', context);
      if (problem) context.report(problem);
    }
  },
};

const ISSUER_ANNOTATIONS = ['cert-manager.io/cluster-issuer', 'cert-manager.io/issuer'];

/** The certificates that a route serves, by name. */
function certificatesOf({ certificate }: Route): string[] {
  const at = certificate?.at;
  return at ? commaList(at).map((name) => `${at.manifest.namespace}/${name}`) : [];
}

/** How long its certificate takes to be issued, if it is issued on demand. */
function issuingTime({ certificate }: Route): string | undefined {
  const kind = certificate?.value?.kind;
  if (kind === 'googleManaged') return 'up to an hour';
  const isShimmed =
    kind === 'secret' && ISSUER_ANNOTATIONS.some((key) => certificate?.at?.manifest.annotation(key).exists);
  return kind === 'certManager' || isShimmed ? 'a minute or more' : undefined;
}

/** The certificates that exist: those in use, and those that cert-manager has been asked for. */
const issuedIn = memoize(({ routes, index }: Cluster) => {
  const asked = index.ofKind('Certificate').map((each) => `${each.namespace}/${each.get('spec', 'secretName').text}`);
  return new Set([...routes.flatMap(certificatesOf), ...asked]);
});

/** By balancer and host, the schemes in which clients are served, and not only redirected. */
const servedIn = memoize(({ routes }: Cluster) => {
  const served = routes.flatMap(({ balancer, hosts, listeners, hops }) =>
    listeners
      .filter(({ redirects }) => hops.length > 0 && !redirects)
      .flatMap(({ protocol }) => hosts.map((host) => `${balancer} ${host} ${protocol}`)),
  );
  return new Set(served);
});

/** The hosts whose clients depend on a new certificate at once: they use HTTPS now, or their plain HTTP ends. */
function hostsCutOff({ balancer, hosts }: Route, { before, after }: ComparisonContext): [string[], boolean] {
  const had = (protocol: string): string[] =>
    hosts.filter((host) => servedIn(before).has(`${balancer} ${host} ${protocol}`));
  if (had('HTTPS').length) return [had('HTTPS'), true];
  return [had('HTTP').filter((host) => !servedIn(after).has(`${balancer} ${host} HTTP`)), false];
}

export const certificateNotReady: NeutralRule = {
  id: 'certificate-not-ready',
  severity: Severity.WARNING,
  summary: 'Live clients are moved to a certificate that has yet to be issued.',
  explanation:
    'The redirect to HTTPS, or the end of the old certificate, takes effect at once, while cert-manager needs minutes ' +
    'and Google up to an hour. Ask for the certificate in one change, and rely on it in the next.',
  check(context) {
    for (const route of context.edits.length ? context.after.routes : []) {
      const [time, at] = [issuingTime(route), route.certificate?.at];
      if (!time || !at || certificatesOf(route).some((name) => issuedIn(context.before).has(name))) continue;
      const [hosts, hadHttps] = hostsCutOff(route, context);
      if (!hosts.length || (hadHttps && keepsOther(route, context))) continue;
      const cause = hadHttps ? 'The old certificate is dropped' : 'Plain HTTP stops being served';
      context.report({
        at,
        message: `${cause} at once, and the new certificate can take ${time} to be issued. Until then clients of ${someOf(hosts)} fail.`,
        fix: hadHttps
          ? 'Have the new certificate issued beside the old one, and drop the old one in a later change.'
          : 'Add the certificate while port 80 still serves, and redirect in a later change.',
      });
    }
  },
};

/** Whether the field that named the old certificate still does, beside the new one. */
function keepsOther({ entry }: Route, { before, counterpart }: ComparisonContext): boolean {
  const old = counterpart(entry);
  return (old ? before.pathsThrough(old) : []).some(({ route: { certificate } }) => {
    const at = certificate?.at;
    return at !== undefined && counterpart(at.manifest)?.get(...at.path).value === at.value;
  });
}
