import type { OpenApi } from './open-api';

/** What a field's own keywords ask of the number and the keys of its items, as conditions of the object that has it. */
export function itemConditions(key: string, field: OpenApi): string[] {
  const { minItems, maxProperties, items } = field;
  const withDefault = (name: string): string => {
    const usual = items?.properties?.[name]?.default;
    return usual ? `${name}=${String(usual)}` : name;
  };
  const keys = (field['x-kubernetes-list-map-keys'] ?? []).map(withDefault);
  return [
    ...(minItems ? [`if ${key}: count ${key}[] ${minItems}..`] : []),
    ...(maxProperties ? [`count ${key}.* 0..${maxProperties}`] : []),
    ...(/^(map|set)$/.test(field['x-kubernetes-list-type'] ?? '') ? [['unique', `${key}[]`, ...keys].join(' ')] : []),
  ];
}

/** What `oneOf` and `minProperties` ask of an object's fields. A `oneOf` with a `not` lets all of them be absent. */
export function fieldConditions({ oneOf = [], allOf = [], minProperties, properties = {} }: OpenApi): string[] {
  const names = oneOf.flatMap(({ required }) => (required?.length === 1 ? required : []));
  const verb = oneOf.some((branch) => branch.not) ? 'apart' : 'one';
  return [
    ...(names.length > 1 ? [`${verb} ${names.join(' ')}`] : []),
    ...(minProperties && Object.keys(properties).length ? [`needs ${Object.keys(properties).join(' ')}`] : []),
    ...allOf.flatMap(fieldConditions),
  ];
}
