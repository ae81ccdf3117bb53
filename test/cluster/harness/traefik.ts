import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { selfSigned } from '../../drain/certificate';
import type { Cluster } from './cluster';
import { installCrds } from './crds';
import { until } from './until';

export const TRAEFIK_PORTS = { http: 8000, https: 8443 };

/** Where the second Traefik of a pair listens. */
export const OLD_PORTS = { http: 9000, https: 9443 };

const OWN_PROVIDERS = ['--providers.kubernetesingress', '--providers.kubernetescrd', '--providers.kubernetesgateway'];
const NGINX_PROVIDER = [
  '--providers.kubernetesingressnginx.httpentrypoint=web',
  '--providers.kubernetesingressnginx.httpsentrypoint=websecure',
  // By default this provider repeats a failed request on another pod, which would hide the loss.
  '--providers.kubernetesingressnginx.proxynextupstream=off',
];

const CLASSES = [
  ingressClass('traefik', 'traefik.io/ingress-controller'),
  ingressClass('nginx', 'k8s.io/ingress-nginx'),
  {
    apiVersion: 'gateway.networking.k8s.io/v1',
    kind: 'GatewayClass',
    metadata: { name: 'traefik' },
    spec: { controllerName: 'traefik.io/gateway-controller' },
  },
];

/** Starts Traefik on the first node, with its Ingress, CRD, Gateway and ingress-nginx providers. */
export async function startTraefik(cluster: Cluster): Promise<void> {
  await prepare(cluster);
  await run(cluster, TRAEFIK_PORTS, [...OWN_PROVIDERS, ...NGINX_PROVIDER]);
}

/** Starts two, as in a migration: one on `OLD_PORTS` with only the ingress-nginx provider, and one with the others. */
export async function startTraefikPair(cluster: Cluster): Promise<void> {
  await prepare(cluster);
  await run(cluster, OLD_PORTS, NGINX_PROVIDER);
  await run(cluster, TRAEFIK_PORTS, OWN_PROVIDERS.slice(1));
}

async function prepare(cluster: Cluster): Promise<void> {
  await installCrds(cluster, 'gateway-standard', 'traefik');
  await cluster.apply(CLASSES);
}

async function run(cluster: Cluster, { http, https }: typeof TRAEFIK_PORTS, providers: string[]): Promise<void> {
  const ping = http + 80;
  const flags = [
    '--global.checknewversion=false',
    '--global.sendanonymoususage=false',
    '--ping',
    `--entrypoints.traefik.address=:${ping}`,
    `--entrypoints.web.address=:${http}`,
    `--entrypoints.websecure.address=:${https}`,
    ...providers,
    defaultCertificate(cluster, http),
  ];
  const traefik = cluster.daemon(['nice', '-n', '-10', 'traefik', ...flags]);
  await until('Traefik answers', async () => {
    traefik.assertRunning();
    return (await cluster.run(['busybox', 'wget', '-qO-', '-Y', 'off', `http://127.0.0.1:${ping}/ping`])).status === 0;
  });
}

/** Returns the flag that gives Traefik one. Without it, each change of endpoints costs a new RSA key. */
function defaultCertificate(cluster: Cluster, port: number): string {
  const { key: keyFile, cert: certFile } = selfSigned('default.example.test');
  const file = join(cluster.folder, `traefik-${port}.yaml`);
  writeFileSync(file, JSON.stringify({ tls: { stores: { default: { defaultCertificate: { certFile, keyFile } } } } }));
  return `--providers.file.filename=${file}`;
}

function ingressClass(name: string, controller: string): object {
  return { apiVersion: 'networking.k8s.io/v1', kind: 'IngressClass', metadata: { name }, spec: { controller } };
}
