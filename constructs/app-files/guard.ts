import { isObject } from '../../engine/model/manifest';
import { listOf, quote } from '../../engine/model/text';
import type { AppFileLimits } from './limits';
import { OPEN_FIELDS, OPEN_VALUES } from './open-fields';

/** One field of a file. */
export interface GivenField {
  /** The type that has it, by its name in the schema. */
  readonly typeName: string;
  /** The fields from the top of the file down to it, with no list positions. */
  readonly names: readonly string[];
  readonly value: unknown;
}

/** Why a field is refused; `key` is the one of its keys that is at fault. */
export interface Objection {
  readonly key?: string;
  readonly reason: string;
}

const ALWAYS = ['kind', 'image', 'port'];
const IMAGE = /(^|\.)image(\.reference)?$|Image$/;
const LABELS = ['labels', 'podLabels'];
/** Any other prefix may be a controller's, whose labels act as its annotations do. */
const PLAIN_LABEL = /^(app\.kubernetes\.io\/)?[^/]*$/;

const open = new Map(Object.entries(OPEN_FIELDS).map(([type, fields = '']) => [type, new Set(fields.split(/\s+/))]));

/** Holds the files of one namespace to the open fields, and to what the platform team allows or limits. */
export class Guard {
  private readonly allowed: ReadonlySet<string>;

  constructor(
    private readonly namespace: string,
    private readonly limits: AppFileLimits,
    private readonly platformLabels: Readonly<Record<string, string>> = {},
  ) {
    this.allowed = new Set(limits.allow);
  }

  objections(field: GivenField): Objection[] {
    const { names, value } = field;
    const [name, { props, registries }] = [names.join('.'), this.limits];
    if (props && names.length === 1 && !ALWAYS.includes(name) && !props.includes(name)) {
      return [{ reason: `the platform team limits files to ${listOf([...ALWAYS, ...props], 'and')}. Leave it out.` }];
    }
    if (registries && IMAGE.test(name) && typeof value === 'string' && !isFrom(registries, value)) {
      const wayOut = `Use an image from ${listOf(registries) || 'a registry that it adds to registries'}.`;
      return [{ reason: `${quote(value)} is from no registry that the platform team allows. ${wayOut}` }];
    }
    if (this.allowed.has(name)) return [];
    if (LABELS.includes(name)) return this.ofKeys(name, value, (key) => this.labelFault(key));
    return this.isOpen(field) ? [] : this.refuse(field);
  }

  private isOpen({ typeName, names, value }: GivenField): boolean {
    const [types, key] = [typeName.split('-'), names[names.length - 1]];
    if (!types.some((type) => open.has(type))) return this.isBeneathAllowed(names);
    return types.some((type) => open.get(type)?.has(key) || OPEN_VALUES[`${type}.${key}`]?.(value, this.namespace));
  }

  private isBeneathAllowed(names: readonly string[]): boolean {
    return names.some((_, i) => this.allowed.has(names.slice(0, i).join('.')));
  }

  private refuse({ names, value }: GivenField): Objection[] {
    const name = names.join('.');
    if (/annotations$/i.test(name) && isObject(value)) {
      return this.ofKeys(name, value, () => 'it is a raw annotation, on which controllers act');
    }
    const what = typeof value === 'object' ? 'it' : quote(value);
    const other = name === 'auth.forward' ? `Use a URL at NAME.${this.namespace}.svc.cluster.local` : 'Leave it out';
    return [{ reason: `${what} can reach beyond the namespace, so a file may not set it. ${other}, ${orAsk(name)}` }];
  }

  private labelFault(key: string): string | undefined {
    if (Object.hasOwn(this.platformLabels, key)) return 'the Platform sets this label';
    return PLAIN_LABEL.test(key) ? undefined : 'controllers act on labels that have a prefix';
  }

  private ofKeys(name: string, map: unknown, faultOf: (key: string) => string | undefined): Objection[] {
    return Object.keys(isObject(map) ? map : {}).flatMap((key) => {
      const fault = !this.allowed.has(`${name}.${key}`) && faultOf(key);
      return fault
        ? [{ key, reason: `${fault}, so a file may not set it. Leave it out, ${orAsk(`${name}.${key}`)}` }]
        : [];
    });
  }
}

function orAsk(name: string): string {
  return `or ask the platform team to add ${quote(name)} to allow.`;
}

/** As a container runtime reads it: the first part is a registry only if it looks like a host. */
function isFrom(registries: readonly string[], image: string): boolean {
  const onHub = image.includes('/') ? `docker.io/${image}` : `docker.io/library/${image}`;
  const repository = (/^([^/]*[.:][^/]*|localhost)\//.test(image) ? image : onHub).replace(/[:@][^/]*$/, '');
  const isPlain = !repository.split('/').includes('..');
  return isPlain && registries.some((registry) => `${repository}/`.startsWith(registry.replace(/\/?$/, '/')));
}
