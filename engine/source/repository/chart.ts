import { basename, join, relative, resolve, sep } from 'node:path';
import { isObject, type JsonObject, Manifest } from '../../model/manifest';
import { decode } from '../decode';
import { documentsOf } from '../documents';
import { isIgnoredFolder } from '../read';
import { objectsIn, type Rendering, type Workshop } from './output';
import { type NamedTarget, Unrenderable } from './target';
import { lineInTemplate } from './template-lines';
import { COPY } from './tools';
import type { Tree } from './tree';

export const CHART_FILE = 'Chart.yaml';
const MOST_ENTRIES = 20_000;
const MOST_LEVELS = 20;

/** With no cluster to ask, Helm knows no kinds, and a chart that tests for one falls back on a version that is gone. */
const SERVED_KINDS = [
  'apiregistration.k8s.io/v1',
  'apiregistration.k8s.io/v1/APIService',
  'apps/v1/Deployment',
  'autoscaling/v2/HorizontalPodAutoscaler',
  'batch/v1/CronJob',
  'networking.k8s.io/v1/Ingress',
  'networking.k8s.io/v1/IngressClass',
  'networking.k8s.io/v1/NetworkPolicy',
  'policy/v1/PodDisruptionBudget',
];

/** A chart's own description; none if the file is something else, or broken. */
export function chartIn(folder: string, tree: Tree): JsonObject | undefined {
  const file = join(folder, CHART_FILE);
  return tree.typeOf(file) === 'file' ? mapIn(tree.read([file])[0]) : undefined;
}

function mapIn(content: Uint8Array | string | undefined): JsonObject | undefined {
  const [document] = documentsOf(decode(Buffer.from(content ?? '')));
  return isObject(document?.value) ? document.value : undefined;
}

/** The objects of a chart, with its default values or with those of a named target. */
export async function renderChart(
  target: Pick<NamedTarget, 'name' | 'path'> & Partial<NamedTarget>,
  shop: Workshop,
): Promise<Rendering> {
  const { tree, tools, texts } = shop;
  const { name, path: folder, values = [], namespace = 'default' } = target;
  const copy = new ChartCopy(tree);
  copy.add(folder, COPY);
  const lost = values.find((file) => tree.typeOf(file) !== 'file');
  if (lost) throw new Unrenderable(`${tree.show(lost)} is missing, or leads out of the repository`);
  tree.read(values).forEach((bytes, i) => copy.files.set(`values-${i}.yaml`, bytes));
  const chartName = String(chartIn(folder, tree)?.name);
  const release = target.release ?? (/^[a-z\d](?:[a-z\d-]{0,51}[a-z\d])?$/.test(chartName) ? chartName : 'release');
  const helm = [
    ...['template', release, `./${COPY}`, `--namespace=${namespace}`, `--kube-version=1.${shop.kubernetes}.0`],
    ...['--skip-tests', ...SERVED_KINDS.map((kind) => `--api-versions=${kind}`)],
    ...values.map((_, i) => `--values=values-${i}.yaml`),
    // A packed subchart's schema may refer to a URL, which Helm would fetch.
    ...([...copy.files.keys()].some((file) => file.endsWith('.tgz')) ? ['--skip-schema-validation'] : []),
  ];
  const { gaps } = copy;
  const output = await tools.run({ programs: { helm }, files: copy.files, gaps });
  const manifests = objectsIn(output, gaps).map(({ json, template = '' }) => {
    const inChart = template.slice(template.indexOf('/') + 1);
    const file = tree.show(copy.sources.get(join(COPY, inChart)) ?? join(folder, inChart));
    const text = texts.get(file) ?? decode(Buffer.from(copy.files.get(join(COPY, inChart)) ?? ''));
    texts.set(file, text);
    const rendered = { tool: 'helm', target: name, folder: tree.show(folder) } as const;
    const manifest: Manifest = new Manifest(json, {
      file,
      lineOf: (at) => lineInTemplate(text, manifest, at),
      rendered,
    });
    return manifest;
  });
  if (!manifests.length) throw new Unrenderable(gaps[0] ?? 'it makes no object with these values');
  return { manifests, gaps };
}

/** The files that Helm gets: no link, no schema that names a URL, and no dependency that is not in the repository. */
class ChartCopy {
  readonly files = new Map<string, Uint8Array | string>();
  /** Where each came from. */
  readonly sources = new Map<string, string>();
  readonly gaps: string[] = [];
  private entries = 0;

  constructor(private readonly tree: Tree) {}

  add(folder: string, to: string): void {
    if (to.split(sep).length > MOST_LEVELS) throw new Unrenderable('its dependencies form a circle');
    const paths = this.filesIn(folder);
    const places = paths.map((path) => join(to, relative(folder, path)));
    this.tree.read(paths).forEach((bytes, i) => {
      const content = basename(paths[i]) === 'values.schema.json' ? selfContained(bytes) : bytes;
      if (content) this.files.set(places[i], content);
      this.sources.set(places[i], paths[i]);
    });
    for (const list of [CHART_FILE, 'requirements.yaml']) this.settleDependencies(folder, to, list);
  }

  private filesIn(folder: string): string[] {
    return this.tree.namesIn(folder).flatMap((name) => {
      if (isIgnoredFolder(name)) return [];
      if (++this.entries > MOST_ENTRIES) throw new Unrenderable(`it has more than ${MOST_ENTRIES} files`);
      const path = join(folder, name);
      const type = this.tree.typeOf(path);
      if (type === 'outside') throw new Unrenderable(`${this.tree.show(path)} leads out of the repository`);
      return type === 'folder' ? this.filesIn(path) : type ? [path] : [];
    });
  }

  /** Brings in the dependencies that lie elsewhere in the repository, and drops those that Helm would have to fetch. */
  private settleDependencies(folder: string, to: string, list: string): void {
    const chart = mapIn(this.files.get(join(to, list)));
    if (!Array.isArray(chart?.dependencies)) return;
    const subcharts = join(folder, 'charts');
    const held = this.tree.typeOf(subcharts) === 'folder' ? this.tree.namesIn(subcharts) : [];
    const names = new Set<unknown>(
      held.map((name) => chartIn(join(subcharts, name), this.tree)?.name ?? name.replace(/-v?\d+\.\d.*\.tgz$/, '')),
    );
    const dependencies = chart.dependencies.filter(isObject).filter(({ name, repository }) => {
      if (names.has(name)) return true;
      const local = /^file:\/\/(.+)/.exec(String(repository))?.[1];
      if (!local || !/^\w[\w.-]*$/.test(String(name)) || !chartIn(resolve(folder, local), this.tree)) {
        this.gaps.push(`its dependency ${name} is not in charts/ (run helm dependency build)`);
        return false;
      }
      this.add(resolve(folder, local), join(to, 'charts', String(name)));
      return names.add(name);
    });
    if (dependencies.length < chart.dependencies.length) {
      this.files.set(join(to, list), JSON.stringify({ ...chart, dependencies }));
    }
  }
}

/** A schema that refers to nothing outside itself, as we read it. */
function selfContained(bytes: Uint8Array): string | undefined {
  let refersOut = false;
  try {
    const schema: unknown = JSON.parse(decode(bytes), (key, value: unknown) => {
      if (typeof value !== 'string') return value;
      refersOut ||= /^\$\w*ref$/i.test(key) && !value.startsWith('#');
      const isBuiltIn = /^https?:\/\/json-schema\.org\/(?:draft-0[467]|draft\/20(?:19-09|20-12))\/schema#?$/.test(
        value,
      );
      return key === '$schema' && !isBuiltIn ? undefined : value;
    });
    return refersOut ? undefined : JSON.stringify(schema);
  } catch {
    return undefined;
  }
}
