import type { Vendor } from '../../model/vendor';
import { NGINX_DIALECT } from './dialect';
import { WITH_CERT_MANAGER } from '../shared/starters';
import { NGINX_HABITS } from './habits';
import { nginxIngressReader } from './reader';
import { NGINX_PROXY } from './controller';

export const NGINX: Vendor = {
  readers: [nginxIngressReader],
  proxy: NGINX_PROXY,
  starters: { NginxIngress: WITH_CERT_MANAGER },
  habits: NGINX_HABITS,
  classWords: ['nginx'],
  dialects: [NGINX_DIALECT],
};
