// What a file may set unasked, by the types' names in the schema. A field that is not here, such as a prop that is added
// later, is refused until the platform team names it in `allow`. Add one only if no value of it reaches the node, the
// cloud account or another namespace. Beneath an allowed field, a type that is not here is allowed whole.

const CONTAINER = 'command args env envFrom volumeMounts resources readiness liveness startup securityContext';
const APP = `kind allowFrom name image imagePullPolicy imagePullSecrets port protocol extraPorts ${CONTAINER}
  replicas autoscaling scaledExternally storage statefulSet recreate volumes sidecars initContainers podSecurityContext
  labels podLabels nodeSelector affinity topologySpreadConstraints networkPolicy kubernetesVersion
  readinessPath longestRequest settlingTime acceptDowntime drain`;
const AFFINITY = 'preferredDuringSchedulingIgnoredDuringExecution requiredDuringSchedulingIgnoredDuringExecution';

export const OPEN_FIELDS: Readonly<Record<string, string | undefined>> = {
  InternalServiceProps: `${APP} servicePort headless`,
  WebAppProps: `${APP} entrance alsoServedBy routeName hosts paths certificate plainHttp tlsPort stickiness webSockets
    canary allowCidrs auth maxBodySize rewritePrefix cors responseHeaders redirectFrom optOut`,

  Auth: 'basic',
  AutoDrainOptions: 'sidecarImage',
  Autoscaling: 'minReplicas maxReplicas cpuUtilization metrics behavior',
  Canary: 'image weight env header replicas',
  Certificate: 'fromSecret fromCertManager googleManaged none',
  CertManagerOptions: 'issuer issuerKind',
  CookieOptions: 'name ttl',
  CorsOptions: 'origins methods headers exposeHeaders credentials maxAge',
  Drain: 'auto inApp proxy',
  EntranceRoute: 'entrance hosts paths name',
  EnvSource: 'value valueFrom',
  // `existing` itself is closed, since it takes away the defaults that keep a pod from being root.
  Existing: `selector serviceSelector names servicePorts routePort headlessPorts containerPorts tlsSecret preStop
    terminationGracePeriod automountServiceAccountToken disruptionBudget revisionHistoryLimit podManagementPolicy
    podDefaults`,
  ExistingPort: 'name port targetPort protocol appProtocol',
  ExtraContainer: `name image imagePullPolicy ${CONTAINER} envVariables portNumber ports workingDir lifecycle
    restartPolicy readinessProbe livenessProbe startupProbe terminationMessagePath terminationMessagePolicy stdin
    stdinOnce tty`,
  Named: 'name',
  ProxyDrainOptions: 'proxyImage',
  ResourceRange: 'request limit',
  Resources: 'cpu memory ephemeralStorage requests limits',
  RunAs: 'group',
  Stickiness: 'cookie clientIp none',
  Storage: 'path size storageClass',
  VolumeMount: 'path volume readOnly subPath subPathExpr',
  mountPath: 'mountPath',
  number: 'number',

  'kube.Affinity': 'nodeAffinity podAffinity podAntiAffinity',
  'kube.AppArmorProfile': '',
  'kube.Capabilities': '',
  'kube.ConfigMapEnvSource': 'name optional',
  'kube.ConfigMapKeySelector': 'key name optional',
  'kube.ConfigMapProjection': 'items name optional',
  'kube.ConfigMapVolumeSource': 'defaultMode items name optional',
  'kube.ContainerPort': 'containerPort name protocol',
  'kube.ContainerResourceMetricSource': 'container name target',
  'kube.CrossVersionObjectReference': 'apiVersion kind name',
  'kube.DownwardAPIProjection': 'items',
  'kube.DownwardAPIVolumeFile': 'fieldRef mode path resourceFieldRef',
  'kube.DownwardAPIVolumeSource': 'defaultMode items',
  'kube.EmptyDirVolumeSource': 'medium sizeLimit',
  'kube.EnvFromSource': 'configMapRef prefix secretRef',
  'kube.EnvVar': 'name value valueFrom',
  'kube.EnvVarSource': 'configMapKeyRef fieldRef fileKeyRef resourceFieldRef secretKeyRef',
  'kube.ExecAction': 'command',
  'kube.ExternalMetricSource': 'metric target',
  'kube.FileKeySelector': 'key optional path volumeName',
  'kube.GRPCAction': 'port service',
  'kube.HPAScalingPolicy': 'periodSeconds type value',
  'kube.HPAScalingRules': 'policies selectPolicy stabilizationWindowSeconds tolerance',
  'kube.HTTPGetAction': 'httpHeaders path port scheme',
  'kube.HTTPHeader': 'name value',
  'kube.HorizontalPodAutoscalerBehavior': 'scaleDown scaleUp',
  'kube.KeyToPath': 'key mode path',
  'kube.LabelSelector': 'matchExpressions matchLabels',
  'kube.LabelSelectorRequirement': 'key operator values',
  'kube.Lifecycle': 'postStart preStop stopSignal',
  'kube.LifecycleHandler': 'exec httpGet sleep tcpSocket',
  'kube.MetricIdentifier': 'name selector',
  'kube.MetricSpec': 'containerResource external object pods resource type',
  'kube.MetricTarget': 'averageUtilization averageValue type value',
  'kube.NodeAffinity': AFFINITY,
  'kube.NodeSelector': 'nodeSelectorTerms',
  'kube.NodeSelectorRequirement': 'key operator values',
  'kube.NodeSelectorTerm': 'matchExpressions matchFields',
  'kube.ObjectFieldSelector': 'apiVersion fieldPath',
  'kube.ObjectMetricSource': 'describedObject metric target',
  'kube.PersistentVolumeClaimVolumeSource': 'claimName readOnly',
  'kube.PodAffinity': AFFINITY,
  'kube.PodAffinityTerm': 'labelSelector matchLabelKeys mismatchLabelKeys topologyKey',
  'kube.PodAntiAffinity': AFFINITY,
  'kube.PodSecurityContext': `fsGroup fsGroupChangePolicy runAsGroup supplementalGroups supplementalGroupsPolicy
    seccompProfile appArmorProfile`,
  'kube.PodsMetricSource': 'metric target',
  'kube.PreferredSchedulingTerm': 'preference weight',
  'kube.Probe': `exec grpc httpGet tcpSocket failureThreshold successThreshold initialDelaySeconds periodSeconds
    timeoutSeconds terminationGracePeriodSeconds`,
  'kube.ProjectedVolumeSource': 'defaultMode sources',
  'kube.ResourceFieldSelector': 'containerName divisor resource',
  'kube.ResourceMetricSource': 'name target',
  'kube.ResourceRequirements': 'limits requests',
  'kube.SeccompProfile': '',
  'kube.SecretEnvSource': 'name optional',
  'kube.SecretKeySelector': 'key name optional',
  'kube.SecretProjection': 'items name optional',
  'kube.SecretVolumeSource': 'defaultMode items optional secretName',
  'kube.SecurityContext': 'readOnlyRootFilesystem runAsGroup capabilities seccompProfile appArmorProfile',
  'kube.SleepAction': 'seconds',
  'kube.TCPSocketAction': 'port',
  'kube.TopologySpreadConstraint': `labelSelector matchLabelKeys maxSkew minDomains nodeAffinityPolicy nodeTaintsPolicy
    topologyKey whenUnsatisfiable`,
  'kube.Volume': 'name configMap secret emptyDir persistentVolumeClaim projected downwardAPI',
  'kube.VolumeMount': 'mountPath name readOnly recursiveReadOnly subPath subPathExpr',
  'kube.VolumeProjection': 'configMap downwardAPI secret',
  'kube.WeightedPodAffinityTerm': 'podAffinityTerm weight',
};

type IsHarmless = (value: unknown, namespace: string) => boolean;

const is =
  (wanted: unknown): IsHarmless =>
  (value) =>
    value === wanted;
const notRoot: IsHarmless = (user) => typeof user === 'number' && user > 0;

/** A shorter name would be looked up in the balancer's namespace. */
const inOwnNamespace: IsHarmless = (url, namespace) =>
  /^https?:\/\/[a-z\d-]+\.([a-z\d-]+)\.svc(?:\.cluster\.local)?(?::\d+)?(?:\/|$)/.exec(String(url))?.[1] === namespace;

/** Fields that are open for some values only: for the pods, those that Pod Security `restricted` admits. */
export const OPEN_VALUES: Readonly<Record<string, IsHarmless | undefined>> = {
  'Auth.forward': inOwnNamespace,
  'RunAs.user': notRoot,
  'RunAs.ensureNonRoot': is(true),
  'kube.AppArmorProfile.type': is('RuntimeDefault'),
  'kube.Capabilities.add': (list) => Array.isArray(list) && list.every((each) => each === 'NET_BIND_SERVICE'),
  'kube.Capabilities.drop': (list) => Array.isArray(list) && list.includes('ALL'),
  'kube.PodSecurityContext.runAsNonRoot': is(true),
  'kube.PodSecurityContext.runAsUser': notRoot,
  'kube.SeccompProfile.type': is('RuntimeDefault'),
  'kube.SecurityContext.allowPrivilegeEscalation': is(false),
  'kube.SecurityContext.privileged': is(false),
  'kube.SecurityContext.runAsNonRoot': is(true),
  'kube.SecurityContext.runAsUser': notRoot,
};
