import { groupBy, memoize } from '../../../model/collections';
import { attachmentsOf } from '../../../model/gateway-parents';
import type { Field, Manifest } from '../../../model/manifest';
import type { ManifestIndex } from '../../../model/manifest-index';
import type { Link } from '../../../model/route';
import type { Attributes } from '../attributes';
import { Kind } from './facts';

/** Blocks of settings that the controller merges, the strongest first. */
export class Layers {
  constructor(
    readonly blocks: readonly Field[],
    /** Whether there may be one more, outside the input. */
    readonly open: boolean,
    /** Where a finding goes if there is no block. */
    private readonly nowhere: Field,
  ) {}

  /** The field that counts, or else where it would go. */
  get(key: string): Field {
    const fields = this.blocks.map((block) => block.get(key));
    return fields.find((field) => field.exists) ?? fields.at(0) ?? this.nowhere.get(key);
  }

  /** A list of keys and values, which is merged key by key. */
  attributes(key: string): Attributes {
    return attributesIn(...this.blocks.map((block) => block.get(key)).reverse());
  }
}

/** A later list overrides an earlier one. */
export function attributesIn(...lists: Field[]): Attributes {
  const items = lists.flatMap((list) => list.items);
  return new Map(
    items.map((item) => [item.get('key').text ?? '', { value: item.get('value').text ?? '', at: item.get('value') }]),
  );
}

export function gatewayOfRoute(index: ManifestIndex, route: Manifest): Manifest | undefined {
  return attachmentsOf(index, route).find(({ gateway }) => gateway)?.gateway;
}

const layersByGateway = memoize((index: ManifestIndex) =>
  memoize((gateway: Manifest) => {
    const gatewayClass = index.find('GatewayClass', gateway.get('spec', 'gatewayClassName').text, gateway);
    const own = gateway.get('spec', 'infrastructure', 'parametersRef');
    const refs = [gatewayClass?.get('spec', 'parametersRef'), own].filter((ref): ref is Field => Boolean(ref?.exists));
    const found = refs.map((ref) =>
      index.find(Kind.BALANCER, ref.get('name').text, gateway, ref.get('namespace').text),
    );
    const blocks = found.flatMap((each) => each?.get('spec') ?? []);
    if (blocks.at(0)?.get('mergingMode').string === 'prefer-gateway') blocks.reverse();
    return new Layers(blocks, found.includes(undefined), gateway.get('spec', 'infrastructure'));
  }),
);

/** The LoadBalancerConfigurations of a Gateway, or of a route's: the class's wins, unless it says otherwise. */
export function balancerLayers(index: ManifestIndex, entry: Manifest): Layers {
  const gateway = entry.kind === 'Gateway' ? entry : gatewayOfRoute(index, entry);
  return gateway ? layersByGateway(index)(gateway) : new Layers([], true, entry.get('spec', 'parentRefs'));
}

/** The settings of one listener. */
export function listenerBlock({ blocks }: Layers, protocol: unknown, port: unknown): Field | undefined {
  const wanted = [protocol, port].join(':');
  return blocks
    .flatMap((block) => block.get('listenerConfigurations').items)
    .find((each) => each.get('protocolPort').string === wanted);
}

/** The TargetGroupConfigurations in the input, by the Service that each names. */
export const targetGroupsByService = memoize((index: ManifestIndex) =>
  groupBy(index.ofKind(Kind.TARGET_GROUP), (each) => {
    const ref = each.get('spec', 'targetReference');
    return index.find(ref.get('kind').string ?? 'Service', ref.get('name').text, each);
  }),
);

const targetGroupsByName = memoize((index: ManifestIndex) =>
  groupBy(
    index.ofKind(Kind.TARGET_GROUP),
    (each) => `${each.namespace}/${each.get('spec', 'targetReference', 'name').text}`,
  ),
);

/** The configuration of a backend, whose Service may be outside the input. */
export function targetGroupOf(index: ManifestIndex, { entry, at, backend }: Link): Manifest | undefined {
  if (backend.service) return targetGroupsByService(index).get(backend.service)?.[0];
  return targetGroupsByName(index).get(`${at.get('namespace').text ?? entry.namespace}/${backend.name}`)?.[0];
}

/** A configuration's block for this route, if it has one, and then its default. */
function blocksFor(route: Manifest, configuration: Manifest | undefined): Field[] {
  if (!configuration) return [];
  const entries = configuration.get('spec', 'routeConfigurations').items;
  const idOf = (entry: Field): string =>
    ['kind', 'namespace', 'name'].map((key) => entry.get('routeIdentifier', key).text ?? '').join('/');
  const { kind, namespace, name } = route;
  const own = [`${kind}/${namespace}/${name}`, `${kind}/${namespace}/`, `${kind}//`]
    .map((id) => entries.find((entry) => idOf(entry) === id))
    .find(Boolean);
  return [...(own ? [own.get('targetGroupProps')] : []), configuration.get('spec', 'defaultConfiguration')];
}

/** A backend's own settings, and then the defaults that its Gateway names. */
export function targetLayers(index: ManifestIndex, link: Link): Layers {
  const { blocks, open } = balancerLayers(index, link.entry);
  const defaults = blocks
    .map((block) => block.get('defaultTargetGroupConfiguration', 'name'))
    .filter((name) => name.exists)
    .map((name) => index.find(Kind.TARGET_GROUP, name.text, name.manifest));
  const all = [targetGroupOf(index, link), ...defaults].flatMap((each) => blocksFor(link.entry, each));
  return new Layers(all, open || defaults.includes(undefined), link.at);
}

/** The ListenerRuleConfiguration that an ExtensionRef names, if it is in the input. */
export function ruleConfigurationAt(index: ManifestIndex, ref: Field): Manifest | undefined {
  return ref.get('kind').string === Kind.RULE ? index.find(Kind.RULE, ref.get('name').text, ref.manifest) : undefined;
}
