import { pollsFirst, usesWebSockets } from '../../../engine/model/web-sockets';
import { clusterOf } from '../../support/manifests';
import { type Case, type Scene, sceneOf } from '../validation/traffic/scenes';

function use(edit: Case['edit'], webSockets?: boolean) {
  const cluster = clusterOf(sceneOf({ front: 'nginx', edit }).objects, { webSockets });
  return { ...usesWebSockets(cluster.paths[0], cluster.settings), polls: pollsFirst(cluster.paths[0]) };
}

const path = (text: string) => (s: Scene) => (s.entry.spec.rules[0].http.paths[0].path = text);
const host = (text: string) => (s: Scene) => (s.entry.spec.rules[0].host = text);
const image = (text: string) => (s: Scene) => (s.app.image = text);
const flag = (text: string) => (s: Scene) => (s.app.args = [text]);
const variable =
  (name: string, value = '1') =>
  (s: Scene) =>
    (s.app.env = [{ name, value }]);
const portName = (name: string) => (s: Scene) => (s.port.name = name);
const annotation = (key: string, value: string) => (s: Scene) => s.annotate(s.entry, { [key]: value });

test.each<[string, Case['edit']]>([
  ['the appProtocol "kubernetes.io/ws"', (s) => (s.port.appProtocol = 'kubernetes.io/ws')],
  ['the port name "wss-1"', portName('wss-1')],
  ['the port name "ws"', (s) => (s.port.targetPort = 'ws')],
  ['the port name "a-ws"', (s) => [(s.app.ports[0].name = 'a-ws'), (s.port.targetPort = 8080)]],
  ['the path "/ws"', path('/ws')],
  ['the path "/a/cable/"', path('/a/cable/')],
  ['the path "/socket"', path('/socket')],
  ['the host "ws.example.com"', host('ws.example.com')],
  ['the host "socket.example.com"', host('socket.example.com')],
  ['the Service name "web-socket"', (s) => (s.backend.name = 'web-socket')],
  ['the container name "websocket"', (s) => (s.app.name = 'websocket')],
  [
    'the label "websocket"',
    (s) => (s.workload.spec.template.metadata.labels['app.kubernetes.io/component'] = 'websocket'),
  ],
  ['the image "centrifugo"', image('centrifugo')],
  ['the image "quay.io/soketi:1"', image('quay.io/soketi:1')],
  ['the flag "--websocket.port=10"', flag('--websocket.port=10')],
  ['the variable "WS_PATH"', variable('WS_PATH', '/10')],
  ['the variable "WEBSOCKET_HOSTING"', variable('WEBSOCKET_HOSTING', 'offer')],
  ['the annotation "a/websocket-services"', annotation('a/websocket-services', 'api , web')],
  ['the annotation "a/websocket"', (s) => s.annotate(s.service, { 'a/websocket': 'on' })],
])('%s suggests WebSockets', (evidence, edit) =>
  expect(use(edit)).toMatchObject({ value: true, evidence, polls: false }),
);

test.each<Case['edit']>([
  () => undefined,
  ...['aws', 'wsgi'].map(portName),
  ...['/wsdl', '/ws.js', '/socketiot'].map(path),
  host('news.example.com'),
  ...['mysoketi', 'soketi-ui'].map(image),
  ...[
    '--port=1',
    '--websocket=false',
    '--websocket-url=a',
    '--no-websocket',
    'websocket',
    'a--websocket',
    '--websocket a',
  ].map(flag),
  ...['WEBSOCKET_URL', 'DISABLE_WEBSOCKET', 'AWS_PATH'].map((name) => variable(name)),
  variable('WEBSOCKET', 'off'),
  annotation('a/websocket-services', 'api'),
  annotation('a/websocket', 'false'),
  annotation('evenkeel.dev/websockets', 'true'),
])('what only looks like a sign is none, case %#', (edit) => expect(use(edit).state).toBe('unknown'));

test.each(['/socket.io', '/engineio', '/sockjs', '/signalr'])('clients of %s poll first', (text) =>
  expect(use(path(text))).toMatchObject({ value: true, polls: true }),
);

test('the annotation wins over the settings, and those over the signs', () => {
  const declared = (value: string) => (s: Scene) => [path('/socket.io')(s), s.declare({ websockets: value })];
  expect(use(declared('false'), true)).toMatchObject({ state: 'set', value: false });
  expect(use(declared('true'), false)).toMatchObject({ state: 'set', value: true, polls: true });
  expect(use(declared('maybe'), false)).toEqual({ state: 'default', value: false, polls: true });
});
