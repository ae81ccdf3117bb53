import type { JsonObject } from '../../engine/model/manifest';

/** A rule's fix for an app that is made from props, whose owner writes no annotations. */
export interface PropAdvice {
  /** The prop to change. */
  readonly prop: string;
  /** Absent where the rule's own names that prop, or nothing but the app's code. */
  readonly fix?: string;
  /** Whether the props state the trade-off that the rule's `info` describes. */
  readonly isChosen?: boolean;
}

const TRUST_ADDRESS =
  "Make sure that the proxy's Service has externalTrafficPolicy: Local, or gets the PROXY protocol. Then set seesClientAddress: true on the balancer.";

const ADVICE: Readonly<Record<string, ((props: JsonObject) => PropAdvice) | undefined>> = {
  'aws-readiness-gate': () => ({
    prop: '',
    fix: 'Have a ChartNamespace make the Namespace, or set createNamespaces on the AppFiles. Otherwise label it elbv2.k8s.aws/pod-readiness-gate-inject: enabled (on Auto Mode, under eks.amazonaws.com).',
  }),
  'aws-webhook-takeover': () => ({
    prop: 'balancer',
    fix: 'On such a cluster, use AwsAlb or AwsNlb. If there is no such webhook, suppress this rule.',
  }),
  'calls-stay-on-one-pod': ({ headless }) => ({ prop: 'headless', isChosen: headless === false }),
  'client-ip-per-node': ({ stickiness }) => ({
    prop: 'stickiness',
    fix: 'Use Stickiness.cookie(), on a balancer that reads HTTP.',
    isChosen: Boolean(stickiness),
  }),
  'health-check-path': () => ({ prop: 'readiness' }),
  'keep-alive-not-drained': ({ drain, protocol, tlsPort }) => ({
    prop: 'drain',
    fix: `${protocol === 'TCP' || tlsPort ? 'Have' : 'Use Drain.proxy(), which drains for any app. Or have'} the app end its connections before it exits, as evenkeel-drain does, and use Drain.inApp().`,
    isChosen: Boolean(drain),
  }),
  'nginx-allow-list-address': () => ({ prop: 'allowCidrs', fix: TRUST_ADDRESS }),
  'no-readiness-probe': () => ({
    prop: 'readinessPath',
    fix: 'Set readinessPath to a path that answers 200, or give a probe in readiness.',
  }),
  'plaintext-to-tls-port': () => ({
    prop: 'port',
    fix: 'Set port to a port without TLS. Give the one with TLS as tlsPort.',
  }),
  'rollout-stops-all-pods': ({ recreate, replicas, acceptDowntime }) =>
    recreate
      ? { prop: 'recreate', fix: 'Leave recreate out, if two versions can run at once.', isChosen: true }
      : {
          prop: 'replicas',
          fix: 'Set replicas to 2 or more, if the app allows it.',
          isChosen: Boolean(replicas ?? acceptDowntime),
        },
  'single-replica': ({ autoscaling, acceptDowntime }) => ({
    prop: autoscaling ? 'autoscaling' : 'replicas',
    fix: `Set ${autoscaling ? 'autoscaling.minReplicas' : 'replicas'} to 2 or more. To accept the gap, set acceptDowntime: true.`,
    isChosen: acceptDowntime === true,
  }),
  'stickiness-best-effort': () => ({
    prop: 'stickiness',
    fix: 'Have clients reconnect, and keep sessions outside the pod.',
  }),
  'stickiness-missing': ({ stickiness }) => ({
    prop: 'stickiness',
    fix: 'Use a StickyWebApp. If clients use only WebSockets, say so with Stickiness.none().',
    isChosen: Boolean(stickiness),
  }),
  'traefik-allow-list-address': () => ({ prop: 'allowCidrs', fix: TRUST_ADDRESS }),
};

export function adviceFor(rule: string, props: JsonObject): PropAdvice | undefined {
  return ADVICE[rule]?.(props);
}
