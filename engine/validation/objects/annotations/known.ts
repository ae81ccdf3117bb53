import type { AnnotationCatalog, AnnotationSpec } from '../../../model/annotation-catalog';
import { oneOfValues } from '../../../balancers/shared/annotations';
import { groupBy, memoize, remember, unique } from '../../../model/collections';
import { Declared } from '../../../model/declared';
import { INGRESS_CLASS_ANNOTATION } from '../../../model/ingress-routes';
import { nearest } from '../../../model/text';
import type { Registry } from '../../../model/vendor';

const WORKLOAD_KINDS = [
  'Deployment',
  'StatefulSet',
  'DaemonSet',
  'ReplicaSet',
  'ReplicationController',
  'Rollout',
  'Pod',
];
const TRAFFIC_KINDS = ['Service', 'Ingress', 'Gateway', 'HTTPRoute', ...WORKLOAD_KINDS];

const OURS = 'evenkeel.dev/';
const ourKeys: Record<string, AnnotationSpec> = {
  ...Object.fromEntries(Object.values(Declared).map((key) => [key, {}])),
  [Declared.WEB_SOCKETS]: { on: ['Service'], value: oneOfValues('true', 'false') },
  [Declared.STICKINESS]: { on: ['Service'], value: oneOfValues('cookie', 'client-ip', 'none') },
  [Declared.DRAIN]: { on: WORKLOAD_KINDS, value: oneOfValues('in-app') },
  [Declared.CONFIG_HASH]: { on: ['Pod'] },
  [Declared.SERVED_BY]: { on: ['Ingress'], value: oneOfValues('traefik') },
  [Declared.WRITTEN_FOR]: { on: ['Gateway'] },
};

/** Annotations that count whatever the balancer is. */
const UNIVERSAL: readonly AnnotationCatalog[] = [
  {
    controller: 'Evenkeel',
    prefix: OURS,
    on: [],
    complete: true,
    otherwise: 'it ignores the annotation',
    keys: Object.fromEntries(Object.entries(ourKeys).map(([key, spec]) => [key.slice(OURS.length), spec])),
  },
  {
    controller: 'an Ingress controller',
    prefix: '',
    on: ['Ingress'],
    complete: false,
    otherwise: 'it ignores the Ingress',
    keys: { [INGRESS_CLASS_ANNOTATION]: {} },
  },
];

export interface Catalog extends AnnotationCatalog {
  /** The reader that lists it; none for a universal one. */
  readonly balancer?: string;
}

/** One controller's use of a key. */
export interface Use {
  readonly key: string;
  readonly catalog: Catalog;
  readonly spec: AnnotationSpec;
}

const domainOf = (key: string): string => key.slice(0, Math.max(0, key.indexOf('/')));
const nameOf = (key: string): string => key.slice(key.indexOf('/') + 1);

/** The kinds that a key is read from; none stands for any object. */
export function kindsOf({ catalog, spec }: Use): readonly string[] {
  return spec.on ?? catalog.on;
}

/** The annotations of every controller in a registry. */
export class KnownAnnotations {
  readonly catalogs: readonly Catalog[];
  /** The kinds worth looking at: charts put their common annotations on all the others, to no harm. */
  readonly kinds: readonly string[];
  private readonly patterned: readonly Catalog[];
  private readonly byKey: ReadonlyMap<string, Use[]>;
  private readonly byDomain: ReadonlyMap<string, string[]>;
  private readonly byName: ReadonlyMap<string, string[]>;

  constructor({ readers }: Registry) {
    this.catalogs = [
      ...UNIVERSAL,
      ...readers.flatMap(({ name, annotations }) => annotations.map((catalog) => ({ ...catalog, balancer: name }))),
    ];
    const listed = this.catalogs.flatMap((catalog) =>
      Object.entries(catalog.keys).map(([name, spec]) => ({ key: catalog.prefix + name, catalog, spec })),
    );
    const writable = unique(listed.filter(({ spec }) => !spec.written).map(({ key }) => key));
    this.kinds = unique([...TRAFFIC_KINDS, ...listed.flatMap(kindsOf)]);
    this.patterned = this.catalogs.filter((catalog) => catalog.patterns);
    this.byKey = groupBy(listed, ({ key }) => key);
    this.byDomain = groupBy(writable, domainOf);
    this.byName = groupBy(writable, nameOf);
  }

  /** Every controller's use of a key; none if no catalog has it. */
  readonly usesOf = remember((key): readonly Use[] => {
    const listed = this.byKey.get(key) ?? [];
    const universal = listed.filter(({ catalog }) => !catalog.balancer);
    if (universal.length) return universal;
    const matched = this.patterned.flatMap((catalog) => {
      if (!key.startsWith(catalog.prefix) || listed.some((use) => use.catalog === catalog)) return [];
      const [, spec] = catalog.patterns?.find(([pattern]) => pattern.test(key.slice(catalog.prefix.length))) ?? [];
      return spec ? [{ key, catalog, spec }] : [];
    });
    return [...listed, ...matched];
  });

  /** Whether a controller writes this key. */
  readonly isWritten = remember((key) => this.usesOf(key).some(({ spec }) => spec.written));

  /** The known key that an unknown one is a typo of, in its name or in its prefix. */
  misspelledKey(key: string): string | undefined {
    const [domain, name] = [domainOf(key), nameOf(key)];
    const ours = /^evenkeel(\.\w+)?$/.test(domain) ? domainOf(OURS) : undefined;
    const meantDomain = this.byDomain.has(domain)
      ? domain
      : (ours ?? (domain && nearest(domain, this.byDomain.keys())));
    const candidates = (meantDomain && this.byDomain.get(meantDomain)) || [];
    const meant = nearest(name.replaceAll('_', '-'), candidates.map(nameOf)) ?? nearest(name, candidates.map(nameOf));
    return meant && `${meantDomain}/${meant}`;
  }

  /** The known keys with the same name under a longer or shorter prefix, as when a controller has renamed its own. */
  keysUnderOtherPrefix(key: string): string[] {
    const words = (text: string): string[] =>
      domainOf(text)
        .split('.')
        .filter((word) => !/^(alpha|beta|)$/.test(word));
    const given = words(key);
    return (this.byName.get(nameOf(key)) ?? []).filter((known) => given.every((word) => words(known).includes(word)));
  }
}

export const annotationsOf = memoize((registry: Registry) => new KnownAnnotations(registry));
