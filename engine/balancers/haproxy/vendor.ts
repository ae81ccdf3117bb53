import type { Vendor } from '../../model/vendor';
import { haproxyIngressReader } from './reader';
import { HAPROXY_PROXY } from './controller';

export const HAPROXY: Vendor = {
  readers: [haproxyIngressReader],
  proxy: HAPROXY_PROXY,
  classWords: ['haproxy'],
};
