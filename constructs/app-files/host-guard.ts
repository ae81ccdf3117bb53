import type { Construct } from 'constructs';
import type { Cluster } from '../../engine/model/cluster';
import { append, unique } from '../../engine/model/collections';
import { type FieldPath, Manifest } from '../../engine/model/manifest';
import { listOf, quote } from '../../engine/model/text';
import { clusterOf } from '../output/scopes';
import { type HostClaim, hostClaimsOf } from '../patterns/host-claims';
import type { Faults } from './faults';
import type { AppFile } from './folder';
import type { AppFileLimits } from './limits';
import type { WantedApp } from './props-of-file';

const ANY = '*';

/** A host, and the patterns that take it in, from the narrowest: `a.b.c`, `*.b.c`, `*.c`. */
function patternsOf(host: string): string[] {
  const labels = host.split('.');
  return unique([host, ...labels.slice(1).map((_, i) => `*.${labels.slice(i + 1).join('.')}`)]);
}

/** The namespaces that use each host. Two of each are enough to name one that is not the asker's. */
class Users {
  private readonly byKey = new Map<string, Map<string, string>>();

  add(host: string, namespace: string): void {
    this.note(host, host, namespace);
    for (const pattern of patternsOf(host).slice(1)) this.note(`below ${pattern}`, host, namespace);
  }

  note(key: string, host: string, namespace: string): void {
    const users = this.byKey.get(key) ?? new Map<string, string>();
    if (users.size < 2) this.byKey.set(key, users.set(namespace, host));
  }

  /** Another namespace, and its host. */
  other(keys: readonly string[], own: string): [string, string] | undefined {
    return keys.flatMap((key) => [...(this.byKey.get(key) ?? [])]).find(([namespace]) => namespace !== own);
  }
}

/** Keeps each file from the host names of other namespaces. It judges the whole cluster, programs' apps included. */
export class HostGuard {
  private readonly users = new Users();
  /** The namespaces to which the platform team has given each pattern. */
  private readonly owners = new Map<string, string[]>();

  constructor(scope: Construct, cluster: Cluster, given: Readonly<Record<string, AppFileLimits>>) {
    for (const [namespace, { hosts = [] }] of Object.entries(given)) {
      for (const host of hosts.filter((each) => each !== ANY)) {
        append(this.owners, host, namespace);
        this.users.add(host, namespace);
      }
    }
    const constructs = scope.node.root.node.findAll().filter((each) => hostClaimsOf(each).length);
    for (const construct of constructs.filter((each) => clusterOf(each) === clusterOf(scope))) {
      for (const { hosts, namespace = '' } of hostClaimsOf(construct)) {
        for (const host of hosts) this.users.add(host, namespace);
      }
    }
    for (const { hosts, hops, balancer } of cluster.routes.filter(({ internal }) => !internal)) {
      for (const { namespace } of hops.map(({ backend, entry }) => backend.service ?? entry)) {
        for (const host of hosts) this.users.add(host, namespace);
        this.users.note(balancer, hosts.at(0) ?? ANY, namespace);
      }
    }
  }

  /** An app may have failed because another took its host first. That other's file must be named too. */
  reserve({ file, props }: WantedApp): void {
    const hosts = [props.hosts ?? [], props.redirectFrom ?? []].flat() as string[];
    for (const host of hosts) this.users.add(host, file.namespace);
  }

  judge(file: AppFile, app: Construct, limits: AppFileLimits, faults: Faults): void {
    for (const claim of hostClaimsOf(app)) {
      const forAny = claim.answersForAny && this.faultOfAny(file.namespace, claim, limits);
      if (forAny) faults.at(file, ['hosts'], `with none, the app answers for any host, ${forAny}. Name its own.`);
      for (const host of claim.hosts) {
        const fault = this.faultOf(host, file.namespace, limits);
        if (fault) faults.at(file, placeOf(host, file), fault);
      }
    }
  }

  private faultOfAny(namespace: string, { balancer }: HostClaim, { hosts }: AppFileLimits): string | undefined {
    if (hosts) return hosts.includes(ANY) ? undefined : 'which the platform team does not allow';
    const [other] = this.users.other([balancer], namespace) ?? [];
    return other === undefined ? undefined : `and so could get requests for the namespace ${quote(other)}`;
  }

  private faultOf(host: string, namespace: string, { hosts }: AppFileLimits): string | undefined {
    const patterns = patternsOf(host);
    if (hosts && ![...patterns, ANY].some((pattern) => hosts.includes(pattern))) {
      return `${host} is not among the hosts that the platform team allows here: ${listOf(hosts, 'and') || 'none'}.`;
    }
    const grant = patterns.find((pattern) => this.owners.has(pattern)) ?? '';
    const isOwner = this.owners.get(grant)?.includes(namespace);
    // A wildcard that was given to the namespace does not give it a name that another is using.
    const rivals = !isOwner ? patterns : grant === host ? [] : [host];
    const [other, its] = this.users.other([...rivals, `below ${host}`], namespace) ?? [];
    if (other === undefined) return undefined;
    const wayOut = `Use another, or ask the platform team to add it to namespaces.${namespace}.hosts.`;
    return `the namespace ${quote(other)} has ${its === host ? host : `${its}, which overlaps ${host}`}. ${wayOut}`;
  }
}

/** Where a file names a host. One that it does not name is its Entrance's. */
function placeOf(host: string, { value = {} }: AppFile): FieldPath {
  const root = new Manifest(value);
  const lists = [
    root.get('hosts'),
    root.get('redirectFrom'),
    ...root.get('alsoServedBy').items.map((item) => item.get('hosts')),
  ];
  const named = lists.flatMap(({ items }) => items).find((item) => item.string === host);
  return named?.path ?? [['alsoServedBy', 'entrance'].find((key) => key in value) ?? 'hosts'];
}
