import { Chart } from 'cdk8s';
import type { Construct } from 'constructs';
import { groupBy, unique } from '../../engine/model/collections';
import { refuse } from '../../engine/model/errors';
import { ChartNamespace, hasNamespace } from '../patterns/chart-namespace';
import { Entrance, type EntranceProps } from '../patterns/entrance';
import { inheritedBy } from '../patterns/platform';
import type { WantedApp } from './props-of-file';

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
    // No app's id has a capital.
    if (this.createsNamespaces && !hasNamespace(chart, namespace)) new ChartNamespace(chart, 'Namespace');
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
  open(charts: Charts, apps: readonly WantedApp[]): void {
    const { props, name, home } = this;
    const users = groupBy(apps, ({ file }) => home ?? file.namespace);
    const stated = props.hosts?.length ? (home ? [home] : (props.namespaces ?? [])) : [];
    for (const namespace of unique([...users.keys(), ...stated])) {
      const own = users.get(namespace) ?? [];
      const extra = home || !props.namespaces || props.namespaces.includes(namespace) ? (props.hosts ?? []) : [];
      const hosts = unique([...extra, ...own.flatMap((app) => app.props.hosts as string[])]);
      const admitted = unique([...(props.namespaces ?? []), ...own.map(({ file }) => file.namespace)]);
      const all = { ...props, name, hosts, namespaces: home ? admitted : undefined };
      this.byNamespace.set(namespace, new Entrance(charts.of(namespace), 'Entrance', all));
    }
  }

  for(namespace: string): Entrance | undefined {
    return this.byNamespace.get(this.home ?? namespace);
  }
}
