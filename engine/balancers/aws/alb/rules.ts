import { actionWriters, rolloutOfService } from '../../../model/argo-rollouts';
import { errorUnlessInferred } from '../../../model/cluster';
import { ingressLinks } from '../../../model/ingress-routes';
import { placesOfValue } from '../../../model/rests-on';
import { type Rule, Severity } from '../../../model/rule';
import { splitOf } from '../../../model/splits';
import { listOf, quote } from '../../../model/text';
import { ALB_PREFIX, Aws, CONTROLLER } from '../facts';
import { CROSS_ZONE, flag, readAttributes, STICKY, STICKY_TYPE } from '../attributes';
import { healthPortName } from '../controller-rules';
import { slowHealthCheck } from '../service-rules';
import { rootOnlyProblems } from '../../shared/glob-paths';
import { APP_COOKIE_NAME } from './facts';
import { annotationOf } from './group';
import { actionOf, targetSetting, usesAction } from './routes';
import { pathShadowed } from './shadowed-paths';
import { weightInvalid } from './weight-rule';

const pathWildcard: Rule = {
  id: 'alb-path-wildcard',
  severity: Severity.ERROR,
  summary: 'A Prefix or Exact path has a wildcard, or another path lacks the one that it needs.',
  explanation:
    'The controller allows * and ? only with pathType ImplementationSpecific, and fails on the whole ALB. A path of that type with no * matches only itself.',
  source: `${CONTROLLER}: pkg/ingress/model_build_listener_rules.go`,
  check({ cluster, report }) {
    for (const ingress of cluster.ownedBy(Aws.ALB)) {
      if (!annotationOf(ingress, 'use-regex-path-match').exists) rootOnlyProblems(ingress, 'an ALB').forEach(report);
      for (const entry of ingress.get('spec', 'rules').items.flatMap((rule) => rule.get('http', 'paths').items)) {
        const [at, type] = [entry.get('path'), entry.get('pathType').string];
        const wildcard = at.string?.search(/[*?]/) ?? -1;
        if (wildcard < 0 || (type !== 'Prefix' && type !== 'Exact')) continue;
        report({
          at,
          severity: errorUnlessInferred(cluster.owners.get(ingress)),
          message: `The controller refuses a wildcard in a path of type ${type}, and stops reconciling the ALB.`,
          fix: `Write ${quote(at.string?.slice(0, wildcard) || '/')} with pathType: Prefix, or use pathType: ImplementationSpecific.`,
        });
      }
    }
  },
};

const actionMissing: Rule = {
  id: 'alb-action-missing',
  severity: Severity.ERROR,
  summary: 'A use-annotation backend has no action.',
  explanation: 'Such a backend names an actions annotation on the same Ingress, and not a Service.',
  source: `${CONTROLLER}: pkg/ingress/enhanced_backend_builder.go`,
  check({ cluster, report }) {
    for (const ingress of cluster.ownedBy(Aws.ALB)) {
      for (const route of actionWriters(cluster.index, ingress) ? [] : ingressLinks(cluster.index, ingress)) {
        if (!usesAction(route) || actionOf(route).exists) continue;
        // Argo Rollouts names its action after a Service, and the Rollout may be outside the input.
        const unless = route.backend.service ? ' Unless Argo Rollouts writes it, the' : ' The';
        report({
          at: route.at,
          subject: route.backend.name,
          restsOn: placesOfValue(route.at, route.backend.name),
          severity: route.backend.service ? Severity.WARNING : errorUnlessInferred(cluster.owners.get(ingress)),
          message: `No annotation defines the action ${quote(route.backend.name)}.${unless} ALB answers this route with a 503.`,
          fix: `Add ${ALB_PREFIX}actions.${route.backend.name}, or name a real Service port.`,
        });
      }
    }
  },
};

const attributesReplaced: Rule = {
  id: 'alb-attributes-replaced',
  severity: Severity.WARNING,
  summary: "A Service's target group attributes drop those of the Ingress.",
  explanation: "The two lists are not merged: the Service's annotation replaces the Ingress's whole value.",
  source: `${CONTROLLER}: pkg/ingress/model_build_target_group.go`,
  check({ cluster, report }) {
    for (const path of cluster.pathsOf(Aws.ALB)) {
      const at = targetSetting(path, 'target-group-attributes');
      const own = readAttributes(at);
      const all = readAttributes(annotationOf(path.entry, 'target-group-attributes'));
      // A Service that turns stickiness on or off itself has made its own choice about all of it.
      const lost = [...all.keys()].filter(
        (key) => !own.has(key) && !(key.startsWith('stickiness.') && own.has(STICKY)),
      );
      if (!lost.length) continue;
      report({
        at,
        subject: lost.join(),
        restsOn: [annotationOf(path.entry, 'target-group-attributes')],
        message: `This list replaces that of ${path.entry.label}, so this Service's targets do not get ${listOf(lost, 'and')}.`,
        fix: 'Repeat those attributes here, or set them all in one place.',
      });
    }
  },
};

const stickinessBroken: Rule = {
  id: 'alb-stickiness-broken',
  severity: Severity.ERROR,
  summary: 'Stickiness is on, beside a setting that defeats it.',
  explanation:
    'An application cookie needs a name; stickiness needs cross-zone balancing; and a forward to several target ' +
    'groups must be sticky itself.',
  source: 'Application Load Balancer guide: Sticky sessions',
  check({ cluster, report }) {
    for (const path of cluster.pathsOf(Aws.ALB)) {
      const at = targetSetting(path, 'target-group-attributes');
      const attributes = readAttributes(at);
      if (!flag(attributes, STICKY)) continue;
      const severity = errorUnlessInferred(path);
      if (attributes.get(STICKY_TYPE)?.value === 'app_cookie' && !attributes.get(APP_COOKIE_NAME)?.value) {
        const message = 'AWS refuses app_cookie stickiness with no cookie name, so clients are not kept on a pod.';
        report({
          at,
          subject: APP_COOKIE_NAME,
          severity,
          message,
          fix: `Add ${APP_COOKIE_NAME}=NAME, or use ${STICKY_TYPE}=lb_cookie.`,
        });
      }
      if (flag(attributes, CROSS_ZONE) === false) {
        const message = 'An ALB has no stickiness while cross-zone balancing is off, so clients move between pods.';
        report({ at, subject: CROSS_ZONE, severity, message, fix: `Set ${CROSS_ZONE}=true.` });
      }
      if (splitOf(cluster.index, path.route).length && !path.route.pinsVersion?.value) {
        const message = 'This action picks a target group anew for each request, so sticky clients still move.';
        const fix = 'Add "targetGroupStickinessConfig":{"enabled":true,"durationSeconds":86400} to its forwardConfig.';
        const config = rolloutOfService(cluster.index, path.backend.service)?.routing.get('alb', 'stickinessConfig');
        const inRollout =
          'Set stickinessConfig: {enabled: true, durationSeconds: N}, with scaleDownDelaySeconds of N or more.';
        report(
          config
            ? {
                at: config,
                severity: Severity.WARNING,
                message: `During a release the ALB picks a version anew for each request, so sticky clients still move.`,
                fix: inRollout,
              }
            : { at: path.at, severity, message, fix },
        );
      }
    }
  },
};

const http2NeedsHttps: Rule = {
  id: 'alb-http2-needs-https',
  severity: Severity.ERROR,
  summary: 'An HTTP listener forwards to an HTTP/2 or gRPC target group.',
  explanation: 'AWS allows such a target group behind HTTPS listeners only.',
  source: 'Application Load Balancer guide: Target groups, Protocol version',
  check({ cluster, report }) {
    for (const path of cluster.pathsOf(Aws.ALB)) {
      const plain = path.listeners.find(({ protocol, redirects }) => protocol === 'HTTP' && !redirects);
      const { at, value: carriesHttp1 } = path.upgrades;
      if (!plain || !at || carriesHttp1) continue;
      report({
        at,
        subject: String(plain.port),
        severity: annotationOf(path.entry, 'group.name').exists ? Severity.WARNING : errorUnlessInferred(path),
        message: `AWS refuses to forward from the HTTP listener on ${plain.port} to a ${at.text} target group, so the rule is never created.`,
        fix: `List only an HTTPS port in ${ALB_PREFIX}listen-ports, or add ${ALB_PREFIX}ssl-redirect.`,
      });
    }
  },
};

const healthCheckTimeout: Rule = {
  id: 'alb-health-check-timeout',
  severity: Severity.WARNING,
  summary: "The health check's timeout is not below its interval.",
  explanation: 'AWS is widely reported to refuse such a target group. The defaults are 5 s and 15 s.',
  source: `${CONTROLLER}: docs/guide/ingress/annotations.md`,
  check({ cluster, report }) {
    for (const path of cluster.pathsOf(Aws.ALB)) {
      const [timeout, interval] = ['timeout', 'interval'].map((key) =>
        targetSetting(path, `healthcheck-${key}-seconds`),
      );
      const problem = slowHealthCheck(timeout, interval, 15);
      if (problem) report(problem);
    }
  },
};

export const ROUTE_RULES: readonly Rule[] = [
  pathWildcard,
  pathShadowed,
  healthPortName('ALB', (path) => targetSetting(path, 'healthcheck-port')),
  actionMissing,
  weightInvalid,
  attributesReplaced,
  stickinessBroken,
  http2NeedsHttps,
  healthCheckTimeout,
];
