import type { Authentication, Features } from '../../../model/features';
import type { Field } from '../../../model/manifest';
import type { ManifestIndex } from '../../../model/manifest-index';
import type { Outline } from '../../../model/route';
import { type Fact, fact, type Listener, UNKNOWN } from '../../../model/traffic-path';
import { commonFeatures, joinFeatures } from '../../shared/common-features';
import { readHeaders } from '../alb/response-headers';
import { attributesIn, balancerLayers, type Layers, listenerBlock, ruleConfigurationAt } from './configuration';

const LOGINS = new Map([
  ['authenticate-oidc', 'OIDC'],
  ['authenticate-cognito', 'Cognito'],
  ['jwt-validation', 'JWT'],
]);

/** A route's own features, over those of its ALB and of the listeners that serve it. */
export function featuresOf(index: ManifestIndex, { entry, features, listeners }: Outline): Features {
  const layers = balancerLayers(index, entry);
  const { unseen = [], ...standard } = features;
  const onListeners = listeners.filter(({ redirects }) => !redirects).map((each) => ofListener(layers, each));
  const ofRules = unseen.map((ref) => ofRule(index, ref));
  return [ofBalancer(layers), commonFeatures(onListeners), ...ofRules, standard].reduce(joinFeatures);
}

function ofBalancer(layers: Layers): Features {
  const [ranges, groups] = [layers.get('sourceRanges'), layers.get('securityGroups')];
  const unseen = [groups, layers.get('securityGroupPrefixes'), layers.get('wafV2')].filter((at) => at.exists);
  return {
    // Security groups of the user's own take the place of the one that holds the ranges.
    ...(ranges.strings.length && !groups.exists && { allowCidrs: fact(ranges.strings, ranges) }),
    ...(unseen.length && { unseen }),
  };
}

function ofListener(layers: Layers, { protocol, port }: Listener): Features {
  const block = listenerBlock(layers, protocol, port);
  if (!block) return {};
  const [at, mode] = [block.get('listenerAttributes'), block.get('mutualAuthentication', 'mode')];
  const headers = readHeaders(attributesIn(at));
  return {
    ...(headers.length && { responseHeaders: fact(Object.fromEntries(headers), at) }),
    ...(mode.string === 'verify' && { auth: [fact({ kind: 'other', name: 'client certificates' }, mode)] }),
  };
}

function ofRule(index: ManifestIndex, ref: Field): Features {
  const spec = ruleConfigurationAt(index, ref)?.get('spec');
  if (!spec) return { unseen: [ref] };
  const auth = spec.get('actions').items.flatMap((action): Fact<Authentication>[] => {
    const name = LOGINS.get(action.get('type').string ?? '');
    const lets = action.keys.some((key) => action.get(key, 'onUnauthenticatedRequest').string === 'allow');
    return name && !lets ? [fact({ kind: 'other', name }, action)] : [];
  });
  const ranges = spec.get('conditions', 0, 'sourceIPConfig', 'values');
  return { ...(auth.length && { auth }), ...(ranges.exists && { allowCidrs: fact(ranges.strings, ranges) }) };
}

/** Whether a client keeps its target group, where a rule has several. */
export function pinsVersion(index: ManifestIndex, { hops, features }: Outline): Fact<boolean> | undefined {
  if (hops.length < 2) return undefined;
  const configurations = (features.unseen ?? []).map((ref) => ruleConfigurationAt(index, ref));
  if (configurations.includes(undefined)) return UNKNOWN;
  const at = configurations
    .flatMap((each) => each?.get('spec', 'actions').items ?? [])
    .map((action) => action.get('forwardConfig', 'targetGroupStickinessConfig', 'enabled'))
    .find((enabled) => enabled.exists);
  return fact(at?.boolean === true, at);
}
