import { type Cures, NO_SERVICE, SOCKET_TIMEOUT } from '../../model/cure';
import { haproxyIngressReader } from './reader';

const PREFIX = 'haproxy.org/';

export const HAPROXY_CURES: Cures = {
  [haproxyIngressReader.name]: {
    cookie: ({ backend: { service, name } }) =>
      service ? [{ at: service.annotation(`${PREFIX}cookie-persistence`), value: `${name}-affinity` }] : NO_SERVICE,
    timeout: ({ timeout, entry, backend: { service = entry } }, _, seconds = SOCKET_TIMEOUT) => [
      { at: timeout.at ?? service.annotation(`${PREFIX}timeout-server`), value: `${seconds}s` },
    ],
  },
};
