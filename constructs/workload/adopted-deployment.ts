import { ApiObject, JsonPatch } from 'cdk8s';
import type { IConstruct } from 'constructs';
import { Declared } from '../../engine/model/declared';
import { refuse } from '../../engine/model/errors';
import type { JsonObject } from '../../engine/model/manifest';
import { type PropCheck, that } from '../../engine/model/props';
import { withSidecar } from './mesh';
import { stopOf } from './own-hook';
import { drainPod } from './pod-drain';
import { addPullSecrets, type Container, type PodSpec } from './pod-spec';
import { type AppPorts, declaredPort, namedPorts, portReference, runningContainers } from './ports';
import { type Pace, paceOf } from '../../engine/model/pod-stop';
import { DEFAULT_SETTLING, safeStrategy } from './rollout';
import { type AppWorkload, type Finish, withDeclared } from './workload';

interface Metadata extends JsonObject {
  labels?: JsonObject;
  annotations?: JsonObject;
}

interface DeploymentJson {
  status?: unknown;
  metadata: Metadata;
  spec: Pace & {
    replicas?: number;
    selector: { matchLabels?: Record<string, string> };
    strategy?: { type?: string; rollingUpdate?: { maxSurge?: unknown } };
    template: { metadata: Metadata; spec: PodSpec };
  };
}

/** What an export from a cluster holds, and no manifest should. A stale `resourceVersion` fails every apply. */
const SERVER_METADATA = ['uid', 'resourceVersion', 'generation', 'creationTimestamp', 'managedFields', 'selfLink'];
const SERVER_ANNOTATIONS = ['kubectl.kubernetes.io/last-applied-configuration', 'deployment.kubernetes.io/revision'];

const adopted = new WeakSet<ApiObject>();

/** The object behind a cdk8s-plus construct, or the object itself. */
export function apiObjectOf(construct: unknown): ApiObject | undefined {
  const object = ApiObject.isApiObject(construct) ? construct : (construct as IConstruct | null)?.node?.defaultChild;
  return ApiObject.isApiObject(object) ? object : undefined;
}

export const aDeployment: PropCheck = that(
  'a Deployment from cdk8s-plus, or an ApiObject of that kind',
  (value) => apiObjectOf(value)?.kind === 'Deployment',
);

/**
 * A team's own Deployment, which keeps its name and its selector, and gets the drain, a safe rollout
 * and the labels and pull secrets that it lacks.
 */
export function adoptDeployment(
  object: ApiObject,
  ports: AppPorts,
  labels: JsonObject,
  pullSecrets: readonly string[],
): AppWorkload {
  if (adopted.has(object)) refuse('deployment', `${object.name} is behind another app already. Give each app its own.`);
  const { spec } = render(object);
  const selector = spec.selector.matchLabels ?? {};
  if (!Object.keys(selector).length) refuse('deployment', 'a Service can select only by matchLabels. Give it some.');
  const running = structuredClone(spec.template.spec.containers);
  const app = servingContainer(spec.template.spec, ports);
  return {
    kind: 'Deployment',
    selector,
    pod: spec.template.spec,
    app,
    // The pods that run now lack the names that we add, and would drop out of a Service that used them.
    targetPort: (port) => portReference(running, port),
    finish(finish) {
      // A hook that cannot be kept is refused now, and not at synthesis.
      stopOf(app, finish.drain.plan);
      adopted.add(object);
      // cdk8s-plus drops from a patch whatever its model lacks, so both our changes and later patches go on its output.
      const [toJson, patches] = [object.toJson.bind(object), [] as JsonPatch[]];
      const record = object.addJsonPatch.bind(object);
      object.addJsonPatch = (...more) => {
        patches.push(...more);
        // A patch that changes nothing, by which validation can tell that the object is no longer as it was.
        record(JsonPatch.test('/kind', object.kind));
      };
      const theirs = (): DeploymentJson => withDefaults(withoutServerFields(toJson()), labels, pullSecrets);
      const ours = (): string => JSON.stringify(changed(theirs(), ports, finish));
      object.toJson = () => JsonPatch.apply(JSON.parse(ours()), ...patches);
      return object;
    },
  };
}

function render(object: ApiObject): DeploymentJson {
  try {
    const json = object.toJson() as DeploymentJson;
    if (json.spec.selector && json.spec.template.spec.containers.length) return json;
  } catch {
    // cdk8s-plus throws for a pod with no container.
  }
  return refuse('deployment', `${object.name} cannot be rendered yet. Give it its selector and its containers first.`);
}

/** Finds the container that serves, and sees that each of the app's ports is declared and, if its name is free, named. */
function servingContainer(pod: PodSpec, ports: AppPorts): Container {
  const { containers } = pod;
  const declaresNone = containers.length === 1 && !containers[0].ports?.length;
  const app = containers.find((each) => declaredPort([each], ports.main)) ?? (declaresNone ? containers[0] : undefined);
  if (!app) {
    refuse(
      'port',
      `no container of the Deployment declares port ${ports.main}. Give one that it has, or add it there.`,
    );
  }
  const running = runningContainers(pod);
  for (const [wanted, containerPort] of namedPorts(ports)) {
    const name = running.some((each) => each.ports?.some((port) => port.name === wanted)) ? undefined : wanted;
    const declared = declaredPort(running, containerPort);
    if (declared) declared.name ??= name;
    else (app.ports ??= []).push({ name, containerPort, protocol: 'TCP' });
  }
  return app;
}

function withoutServerFields(json: DeploymentJson): DeploymentJson {
  const without = (map: JsonObject = {}, keys: string[]): JsonObject =>
    Object.fromEntries(Object.entries(map).filter(([key]) => !keys.includes(key)));
  const annotations = without(json.metadata.annotations, SERVER_ANNOTATIONS);
  delete json.spec.template.metadata?.creationTimestamp;
  return { ...json, metadata: { ...without(json.metadata, SERVER_METADATA), annotations }, status: undefined };
}

function changed(json: DeploymentJson, ports: AppPorts, finish: Finish): DeploymentJson {
  const { drain, readiness, settling, autoscaled, configHash } = finish;
  const { metadata, spec } = json;
  const { template } = spec;
  const app = servingContainer(template.spec, ports);
  app.readinessProbe ??= readiness;
  template.metadata = withSidecar(template.metadata, finish.mesh, drainPod(template.spec, app, drain));
  // Recreate is nobody's default, so it stays, and a rule reports the outage.
  if (spec.strategy?.type !== 'Recreate') spec.strategy = safeStrategy(nonZero(spec.strategy?.rollingUpdate?.maxSurge));
  const wait = settling ?? Math.max(spec.minReadySeconds ?? 0, DEFAULT_SETTLING);
  Object.assign(spec, paceOf(Math.max(wait, drain.plan.minReady), spec.progressDeadlineSeconds));
  if (autoscaled) delete spec.replicas;
  metadata.annotations = withDeclared(metadata.annotations, finish);
  const hash = configHash(template.spec);
  if (hash) template.metadata.annotations = { ...template.metadata.annotations, [Declared.CONFIG_HASH]: hash };
  return json;
}

function withDefaults(json: DeploymentJson, labels: JsonObject, pullSecrets: readonly string[]): DeploymentJson {
  addPullSecrets(json.spec.template.spec, pullSecrets);
  if (!Object.keys(labels).length) return json;
  for (const metadata of [json.metadata, json.spec.template.metadata]) {
    metadata.labels = { ...labels, ...metadata.labels };
  }
  return json;
}

function nonZero(maxSurge: unknown): unknown {
  return maxSurge && maxSurge !== '0%' ? maxSurge : '25%';
}
