import { memoize, remember } from '../../model/collections';
import { Declared } from '../../model/declared';
import type { Field, Manifest } from '../../model/manifest';
import type { ManifestIndex } from '../../model/manifest-index';
import { parseBoolean } from '../shared/annotations';
import { flagsOfImage } from '../shared/flags';
import { holderOf } from './canaries';
import { PREFIX } from './facts';

/** Gives the annotation that counts for one backend, by its key without the prefix. */
export type Setting = (key: string) => Field;

export function settingFor(entry: Manifest, main = entry): Setting {
  return (key) => (entry === main ? entry : holderOf(key, entry, main)).annotation(PREFIX + key);
}

export function isOn(setting: Setting, key: string): boolean | undefined {
  return parseBoolean(setting(key).text);
}

const configMaps = memoize((index: ManifestIndex) =>
  remember((key) =>
    index
      .ofKind('ConfigMap')
      .map((map) => map.get('data', key).text)
      .find(Boolean),
  ),
);

/** A setting of the controller's ConfigMap, if that is in the input. */
export function configuredValue(index: ManifestIndex, key: string): string | undefined {
  return configMaps(index)(key);
}

const standInFlags = flagsOfImage('traefik');
/** Whether the input has a Traefik that stands in for ingress-nginx. */
const traefikServesNginx = memoize((index: ManifestIndex) =>
  /^--providers\.kubernetesingressnginx(=true$|\.|$)/m.test(standInFlags(index)),
);

export function isServedByTraefik(index: ManifestIndex, ingress: Manifest): boolean {
  return ingress.annotation(Declared.SERVED_BY).text === 'traefik' || traefikServesNginx(index);
}
