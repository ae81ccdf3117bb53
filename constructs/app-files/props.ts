import { boolean, dnsLabel, mapWith, nonEmptyText, type PropCheck, shape } from '../../engine/model/props';
import { entranceChecks, type EntranceProps } from '../patterns/entrance';
import { type AppFileLimits, LIMIT_CHECKS } from './limits';

export interface AppFilesProps extends AppFileLimits {
  /** The folder with a `NAMESPACE/NAME.yaml` for each app, from the working directory. */
  readonly folder: string;
  /**
   * Limits for single namespaces, in place of those for all; `allow` adds to theirs. The `hosts` given here belong to the
   * namespace, and a host that is given to two is shared. `kube-system` and its like are closed until they are named here.
   * @default - the same limits for all
   */
  readonly namespaces?: Record<string, AppFileLimits>;
  /**
   * Makes each Namespace that the program has not made before, but none of Kubernetes' own, such as `default`. A sync
   * that prunes then deletes one, with all that is in it, once its last file is gone.
   * @default false
   */
  readonly createNamespaces?: boolean;
  /**
   * An Entrance for the web apps whose files name none. It gets their hosts and namespaces, beside any given here. A
   * Gateway is one for all, in a namespace with its own name, by default `edge`. An Ingress is one for each namespace.
   * @default - each app has a balancer of its own
   */
  readonly sharedEntrance?: EntranceProps;
}

/** @internal */
export const appFilesChecks: PropCheck = shape<AppFilesProps>(
  {
    ...LIMIT_CHECKS,
    folder: nonEmptyText,
    namespaces: mapWith(dnsLabel, shape<AppFileLimits>(LIMIT_CHECKS)),
    createNamespaces: boolean,
    sharedEntrance: entranceChecks,
  },
  ['folder'],
);
