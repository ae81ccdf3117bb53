import type { Vendor } from '../../model/vendor';
import { f5NginxReader } from './reader';

export const F5: Vendor = {
  readers: [f5NginxReader],
  proxy: { name: 'NGINX', image: /nginx\/nginx(-plus)?-ingress/, namespace: 'nginx-ingress' },
};
