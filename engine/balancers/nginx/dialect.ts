import type { Dialect } from '../../model/dialect';
import { NAME, PREFIX } from './facts';
import { refusals } from './refusals';
import { isRejectedPath } from './rules';

export const NGINX_DIALECT: Dialect = {
  balancers: [NAME],
  controller: 'ingress-nginx',
  regexAdvice: `For a pattern, set pathType: ImplementationSpecific and ${PREFIX}use-regex: "true".`,
  reportsPath: (entry, { index }) => isRejectedPath(index, entry),
  refusals,
};
