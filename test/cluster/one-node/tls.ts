import { selfSigned } from '../../drain/certificate';
import { runClient, type Answer, type Target } from '../harness/clients';
import type { Site } from '../harness/site';
import { until } from '../harness/until';
import { launch, manifests, type Wish } from '../setups';
import { withSite } from './cluster';

const PATH = '/cart?item=1';

/** Stores a new certificate for the site's host as the Secret `tls`, and returns it. */
async function issueCertificate(site: Site): Promise<string> {
  const { key, cert } = selfSigned(site.host);
  await site.cluster.apply({
    apiVersion: 'v1',
    kind: 'Secret',
    metadata: { name: 'tls', namespace: site.namespace },
    type: 'kubernetes.io/tls',
    stringData: { 'tls.key': key, 'tls.crt': cert },
  });
  return cert;
}

async function get(site: Site, target: Target): Promise<Answer> {
  return (await runClient(site.cluster, 'get', { target, path: PATH }))[0][0];
}

const WISHES: [string, Wish][] = [
  ...(['TraefikIngress', 'TraefikGateway', 'NginxIngress'] as const).flatMap((route): [string, Wish][] => [
    [route, { route }],
    [`${route}, encrypted up to the pod`, { route, tlsPort: 3443, env: { TLS: JSON.stringify(selfSigned('pod')) } }],
  ]),
  ['TraefikIngress, in a chart with no namespace', { route: 'TraefikIngress', noNamespace: true }],
];

test.concurrent.each(WISHES)('%s: HTTP redirects to HTTPS, which serves with the certificate', (_name, wish) =>
  withSite(async (site) => {
    const https = site.viaTraefik(await issueCertificate(site));
    await site.deploy(manifests(site, 'Drain.auto()', { ...wish, tlsSecret: 'tls', replicas: 2 }));
    const pods = await site.reachable(https);

    const served = await get(site, https);
    expect(served).toMatchObject({ status: 200, headers: { 'x-port': String(wish.tlsPort ?? 3000) } });
    expect(pods).toContain(served.body);

    // Another of Traefik's providers may load the redirect, a moment after the app's route.
    await until('port 80 has a route', async () => (await get(site, site.viaTraefik())).status !== 404);
    const redirect = await get(site, site.viaTraefik());
    expect([301, 308]).toContain(redirect.status);
    expect(new URL(String(redirect.headers.location)).href).toBe(`https://${site.host}${PATH}`);
  }),
);

test.concurrent('control: with spec.tls alone, Traefik serves plain HTTP and has no route for HTTPS', () =>
  withSite(async (site) => {
    const https = site.viaTraefik(await issueCertificate(site));
    const { target } = await launch(site, 'Naive', { route: 'TraefikIngress', tlsSecret: 'tls', replicas: 1 });
    expect((await get(site, target)).status).toBe(200);
    expect((await get(site, https)).status).toBe(404);
  }),
);
