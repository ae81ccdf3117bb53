import type { Manifest } from '../../../model/manifest';
import type { ManifestIndex } from '../../../model/manifest-index';
import { meshWideConfig } from '../../../model/mesh';
import { type Problem, Severity } from '../../../model/rule';
import { policiesIn } from '../destination-rules';
import { serviceAt } from '../hosts';

/** A proxy that prefers its own zone hashes over that zone's pods only. */
export function hashPerZone(index: ManifestIndex, rule: Manifest): Problem[] {
  return policiesIn(rule).flatMap((policy) => {
    const [locality, outliers] = [policy.get('loadBalancer', 'localityLbSetting'), policy.get('outlierDetection')];
    if (!policy.get('loadBalancer', 'consistentHash').exists || !outliers.exists) return [];
    const isOffForAll = /localityLbSetting\W+enabled\W+false/.test(meshWideConfig(index));
    if (!(locality.get('enabled').boolean ?? !isOffForAll)) return [];
    const service = serviceAt(index, rule.get('spec', 'host'));
    const spreads = (service ? index.behind(service) : []).some(({ pod }) =>
      /"topologyKey":"[^"]*(zone|region)"/.test(JSON.stringify(pod.value)),
    );
    return {
      at: outliers,
      severity: spreads || locality.exists ? Severity.WARNING : Severity.INFO,
      message:
        'outlierDetection turns on locality load balancing, so each proxy hashes over the pods of its own zone. With proxies in several zones, one client reaches several pods.',
      fix: 'Turn localityLbSetting off beside consistentHash, or remove outlierDetection.',
    };
  });
}
