import { distinct, host, type PropCheck, type PropChecks, textThat } from '../../engine/model/props';
import { KINDS } from './kinds';
import { definitionOf, hasField } from './schema';

/** What app files may do. */
export interface AppFileLimits {
  /**
   * Fields that files may set although they can reach beyond the namespace, such as `volumes.hostPath`, `podAnnotations`
   * or, for one key, `podAnnotations.prometheus.io/scrape`. A refusal gives the name to put here.
   * @default - none
   */
  readonly allow?: string[];
  /**
   * The only props that files may set, beside `kind`, `image` and `port`.
   * @default - all that are open or allowed
   */
  readonly props?: string[];
  /**
   * The only host names that files may use. `*.example.com` is every name below that one, and `*` lets an app have none
   * and so answer for any.
   * @default - any that no other namespace has
   */
  readonly hosts?: string[];
  /**
   * Where images may come from, such as `registry.example.com` or `ghcr.io/acme`. Docker Hub is `docker.io`.
   * @default - anywhere
   */
  readonly registries?: string[];
}

const isField = (path: readonly string[]): boolean =>
  Object.values(KINDS).some(({ props }) => hasField(definitionOf(props), path));

const hostPattern: PropCheck = (value, name) => (value === '*' ? [] : host(value, name));

/** @internal */
export const LIMIT_CHECKS: PropChecks<AppFileLimits> = {
  allow: distinct(textThat('a field of an app file, such as "volumes.hostPath"', (path) => isField(path.split('.')))),
  props: distinct(textThat('a prop of an app file, such as "replicas"', (name) => isField([name]))),
  hosts: distinct(hostPattern),
  registries: distinct(
    textThat('a registry such as "registry.example.com" or "docker.io/library"', (name) =>
      /^(localhost|[a-z\d-]+(\.[a-z\d-]+)+|[a-z\d-]+(?=:))(:\d+)?(\/[a-z\d][\w.-]*)*\/?$/.test(name),
    ),
  ),
};

/**
 * A namespace's own limits replace those for all, but its `allow` adds to theirs.
 * @internal
 */
export function limitsOf(all: AppFileLimits, own: AppFileLimits = {}): AppFileLimits {
  return {
    allow: [...(all.allow ?? []), ...(own.allow ?? [])],
    props: own.props ?? all.props,
    hosts: own.hosts ?? all.hosts,
    registries: own.registries ?? all.registries,
  };
}
