import { groupBy, memoize, unique } from '../model/collections';
import type { Rule } from '../model/rule';
import type { Registry } from '../model/vendor';
import { CANARY_RULES } from './canaries';
import { OBJECT_RULES } from './objects';
import { invalidSuppression } from './objects/suppressions';
import { TRAFFIC_RULES } from './traffic';
import type { KeptIds } from '../model/reader';
import { allowListAddress } from './traffic/allow-lists';
import { grpcOverHttp1 } from './traffic/protocols';

/** Every rule of `evenkeel check` and of the constructs. */
export const rulesOf = memoize((registry: Registry): readonly Rule[] => {
  const others = [
    ...TRAFFIC_RULES,
    ...CANARY_RULES,
    ...underKeptIds(registry),
    ...unique(registry.readers.flatMap((reader) => reader.rules)),
  ];
  return [...OBJECT_RULES, invalidSuppression([...OBJECT_RULES, ...others]), ...others];
});

/** The rules for all balancers once more, under each id that they have for some of them. */
function underKeptIds({ readers }: Registry): Rule[] {
  const copies = (key: keyof KeptIds, make: (id: string, balancers: string[]) => Rule): Rule[] =>
    [...groupBy(readers, ({ keptIds }) => keptIds?.[key])].flatMap(([id, own]) =>
      id
        ? [
            make(
              id,
              own.map(({ name }) => name),
            ),
          ]
        : [],
    );
  return [...copies('grpcOverHttp1', grpcOverHttp1), ...copies('allowListAddress', allowListAddress)];
}
