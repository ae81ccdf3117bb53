import type { Construct } from 'constructs';
import type { Cluster } from '../../engine/model/cluster';
import { remember } from '../../engine/model/collections';
import { clusterOf, describeScope } from '../output/scopes';
import { Entrance } from '../patterns/entrance';
import { InternalService } from '../patterns/internal-service';
import { inheritedBy } from '../patterns/platform';
import { WebApp } from '../patterns/web-app';
import { Directory } from './directory';
import { Faults, refusalOf } from './faults';
import { type AppFile, readFolder } from './folder';
import { Guard } from './guard';
import { HostGuard } from './host-guard';
import type { App } from './kinds';
import { type AppFileLimits, limitsOf } from './limits';
import { Charts, SharedEntrances } from './namespaces';
import type { AppFilesProps } from './props';
import { propsOfFile, type WantedApp } from './props-of-file';

/** Makes the apps of a folder. A file with a fault makes nothing, and keeps no other from being read. */
export class FolderOfApps {
  readonly shared?: SharedEntrances;
  private readonly faults = new Faults();
  private readonly entrances = new Directory<Entrance>('Entrance', true);
  /** A file with a fault has a name and no app. */
  private readonly apps = new Directory<App | undefined>('app', false);
  private readonly built = new Map<WantedApp, App>();
  private readonly unbuilt: WantedApp[] = [];

  constructor(
    private readonly scope: Construct,
    private readonly props: AppFilesProps,
  ) {
    this.shared = props.sharedEntrance && new SharedEntrances(scope, props.sharedEntrance);
    const charts = new Charts(scope, props.createNamespaces ?? false);
    this.listProgram();
    const wanted = this.read();
    const sharing = wanted.filter((app) => this.shares(app));
    this.shared?.open(charts, sharing, this.faults);
    for (const app of wanted.filter(({ file }) => !this.faults.has(file.file))) this.build(charts, app);
    for (const [{ file, allowFrom }, app] of this.built) if (allowFrom) this.admit(file, app, allowFrom);
  }

  appAt(namespace: string, name: string): App | undefined {
    const found = this.apps.find(`${namespace}/${name}`, namespace);
    return typeof found === 'string' ? undefined : found;
  }

  /** Each as `FILE:LINE: message`. Hosts can be judged only in the finished cluster. */
  faultsIn(cluster?: Cluster): string[] {
    const ofHosts = new Faults();
    const guard = cluster && new HostGuard(this.scope, cluster, this.props.namespaces ?? {});
    for (const wanted of this.unbuilt) guard?.reserve(wanted);
    for (const [{ file }, app] of this.built) guard?.judge(file, app, this.limitsIn(file.namespace), ofHosts);
    return this.faults.lines(ofHosts);
  }

  /** Notes what the program has made in this cluster, for files to name. */
  private listProgram(): void {
    for (const each of this.scope.node.root.node.findAll()) {
      const isApp = each instanceof WebApp || each instanceof InternalService;
      if (!(isApp || each instanceof Entrance) || clusterOf(each) !== clusterOf(this.scope)) continue;
      if (isApp) this.apps.add(each.service.metadata.namespace, each.service.name, each);
      else this.entrances.add(each._plan.intent.namespace, each._plan.intent.name, each);
    }
  }

  private read(): WantedApp[] {
    const { faults } = this;
    const { labels } = inheritedBy(this.scope);
    const guardOf = remember((namespace) => new Guard(namespace, this.limitsIn(namespace), labels));
    return readFolder(this.props.folder, faults).flatMap((file) => {
      const { namespace } = file;
      if (!this.appAt(namespace, file.name)) this.apps.add(namespace, file.name, undefined);
      if ((namespace.startsWith('kube-') || namespace === this.shared?.home) && !this.ownLimits(namespace)) {
        const wayOut = 'Move the file, or ask the platform team to add the namespace to namespaces.';
        faults.add(file.file, 1, `the namespace ${namespace} is the platform's own. ${wayOut}`);
      }
      const entranceNamed = (name: string): Entrance | string => named(this.entrances.find(name, namespace));
      const app = propsOfFile(this.withoutSharedName(file), { faults, guard: guardOf(namespace), entranceNamed });
      return app && this.fitsShared(app) ? [app] : [];
    });
  }

  /** To name the shared Entrance is the same as to name none. */
  private withoutSharedName(file: AppFile): AppFile {
    const { entrance, ...value } = file.value ?? {};
    const { name, home = file.namespace } = this.shared ?? {};
    const isShared = name && value.kind !== 'InternalService' && [name, `${home}/${name}`].includes(entrance as string);
    return isShared ? { ...file, value } : file;
  }

  private shares({ kind, props }: WantedApp): boolean {
    return Boolean(this.shared) && kind.App !== InternalService && !props.entrance;
  }

  /** Without hosts of its own, an app would get those of all the others. */
  private fitsShared(app: WantedApp): boolean {
    if (!this.shares(app) || (app.props.hosts as string[] | undefined)?.length) return true;
    const wayOut = 'Name its hosts or, if only the cluster calls it, set kind: InternalService.';
    return Boolean(this.faults.at(app.file, ['hosts'], `an app on the shared Entrance needs one. ${wayOut}`));
  }

  private build(charts: Charts, wanted: WantedApp): void {
    const { file, kind } = wanted;
    const chart = charts.of(file.namespace);
    const props = this.shares(wanted)
      ? { ...wanted.props, entrance: named(this.shared?.for(file.namespace)) }
      : wanted.props;
    this.attempt(file, `${chart.node.path}/${file.name}`, () => {
      const app = new kind.App(chart, file.name, props as never);
      describeScope(app, { source: file });
      this.apps.add(file.namespace, file.name, app);
      this.built.set(wanted, app);
    });
    if (this.built.has(wanted)) return;
    chart.node.tryRemoveChild(file.name);
    this.unbuilt.push(wanted);
  }

  private admit(file: AppFile, app: App, names: readonly string[]): void {
    const callers = names.flatMap((name, i) => {
      const found = this.apps.find(name, file.namespace);
      return (typeof found === 'string' ? this.faults.at(file, ['allowFrom', i], found) : found) ?? [];
    });
    this.attempt(file, app.node.path, () => app.allowFrom(...callers));
  }

  /** The file takes the place of the construct's path in a refusal. */
  private attempt(file: AppFile, path: string, work: () => void): void {
    this.faults.addRefusal(
      file,
      refusalOf(work).map((line) => line.replace(`${path}: `, '')),
    );
  }

  private ownLimits(namespace: string): AppFileLimits | undefined {
    const { namespaces = {} } = this.props;
    return Object.hasOwn(namespaces, namespace) ? namespaces[namespace] : undefined;
  }

  private limitsIn(namespace: string): AppFileLimits {
    return limitsOf(this.props, this.ownLimits(namespace));
  }
}

function named<T>(entrance: T): T {
  if (entrance instanceof Entrance) entrance._isNamed = true;
  return entrance;
}
