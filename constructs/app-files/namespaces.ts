import { Chart } from 'cdk8s';
import type { Construct } from 'constructs';
import { groupBy, unique } from '../../engine/model/collections';
import { refuse } from '../../engine/model/errors';
import { inPlainSpelling } from '../output/plain-spelling';
import { ChartNamespace, hasNamespace } from '../patterns/chart-namespace';
import { Entrance, type EntranceProps } from '../patterns/entrance';
import { inheritedBy } from '../patterns/platform';
import { type Faults, refusalOf } from './faults';
import type { WantedApp } from './props-of-file';

/** Every cluster has these, and they are no repository's to prune. */
const BUILT_IN = ['default', 'kube-system', 'kube-public', 'kube-node-lease'];

/** A chart for each namespace, made when it is first needed. */
export class Charts {
  constructor(
    private readonly scope: Construct,
    private readonly createsNamespaces: boolean,
  ) {}

  of(namespace: string): Chart {
    const known = this.scope.node.tryFindChild(namespace);
    if (known) return known as Chart;
    const chart = new Chart(this.scope, namespace, { namespace });
    const isThere = BUILT_IN.includes(namespace) || hasNamespace(chart, namespace);
    // No app's id has a capital.
    if (this.createsNamespaces && !isThere) new ChartNamespace(chart, 'Namespace');
    return chart;
  }
}

/** The Entrance that files share: one for all where the balancer reaches across namespaces, or else one in each. */
export class SharedEntrances {
  readonly name: string;
  /** The namespace of the one for all. */
  readonly home?: string;
  private readonly byNamespace = new Map<string, Entrance>();

  constructor(
    scope: Construct,
    private readonly props: EntranceProps,
  ) {
    const balancer = props.balancer ?? inheritedBy(scope).balancer;
    if (balancer?._writer.perService) {
      refuse('sharedEntrance', `${balancer.name} serves one Service and has no routes to share. Leave it out.`);
    }
    this.name = props.name ?? 'edge';
    this.home = balancer?._writer.abilities?.namespaces === true ? this.name : undefined;
  }

  /** Makes the Entrances, each with the hosts and the namespaces of its apps. */
  open(charts: Charts, apps: readonly WantedApp[], faults: Faults): void {
    const { props, home } = this;
    const users = groupBy(apps, ({ file }) => home ?? file.namespace);
    const stated = props.hosts?.length ? (home ? [home] : (props.namespaces ?? [])) : [];
    for (const namespace of unique([...users.keys(), ...stated])) {
      const [chart, own] = [charts.of(namespace), users.get(namespace) ?? []];
      const isMade = !refusalOf(() => this.make(chart, own)).length;
      if (!isMade) this.make(chart, this.withoutRefused(chart, own, faults));
    }
  }

  /** Finds the files whose hosts the balancer refuses. If it refuses any host at all, the fault is the program's. */
  private withoutRefused(chart: Chart, apps: readonly WantedApp[], faults: Faults): WantedApp[] {
    this.make(
      chart,
      apps.slice(0, 1).map((app) => ({ ...app, props: { hosts: ['example.com'] } })),
    );
    return apps.filter((app) => {
      const lines = refusalOf(() => this.make(chart, [app]));
      for (const line of lines) faults.at(app.file, ['hosts'], inPlainSpelling(line.replace(/^.*?: (hosts: )?/, '')));
      return !lines.length;
    });
  }

  private make(chart: Chart, apps: readonly WantedApp[]): void {
    const [{ props, name, home }, namespace] = [this, chart.node.id];
    const stated = (home ?? props.namespaces?.includes(namespace) ?? true) ? (props.hosts ?? []) : [];
    const hosts = unique([...stated, ...apps.flatMap((app) => app.props.hosts as string[])]);
    const namespaces = home
      ? unique([...(props.namespaces ?? []), ...apps.map(({ file }) => file.namespace)])
      : undefined;
    chart.node.tryRemoveChild('Entrance');
    this.byNamespace.delete(namespace);
    if (!hosts.length) return;
    this.byNamespace.set(namespace, new Entrance(chart, 'Entrance', { ...props, name, hosts, namespaces }));
  }

  for(namespace: string): Entrance | undefined {
    return this.byNamespace.get(this.home ?? namespace);
  }
}
