import {
  AwsAlb,
  AwsAlbGateway,
  AwsClassicElb,
  AwsNlb,
  AzureAppGateway,
  type Balancer,
  Certificate,
  EnvoyGateway,
  GenericGateway,
  GkeGateway,
  GkeGatewayClass,
  GkeIngress,
  IstioGateway,
  LoadBalancerProvider,
  NginxIngress,
  PlainHttp,
  ServiceLoadBalancer,
  TraefikGateway,
  TraefikIngress,
  WebApp,
  type WebAppProps,
} from 'evenkeel';
import { ARN, BASICS, newChart } from './synth';

/** The props that a balancer cannot be made without. */
export const REQUIRED_PROPS = { GenericGateway: { gatewayClassName: 'cilium' } };

export const BALANCERS = [
  new GkeIngress(),
  new GkeGateway(),
  new AwsClassicElb(),
  new AwsNlb(),
  new AwsAlb(),
  new TraefikIngress(),
  new TraefikGateway(),
  new EnvoyGateway(),
  new IstioGateway(),
  new NginxIngress(),
  new ServiceLoadBalancer(),
  new AwsAlbGateway(),
  new AzureAppGateway(),
  new GenericGateway(REQUIRED_PROPS.GenericGateway),
];

/** For those that have weights, whether they also keep a sticky client on its version. */
export const KEEPS_VERSION: Record<string, boolean | undefined> = {
  ...{ AwsAlb: true, AwsAlbGateway: true, NginxIngress: true, TraefikIngress: true, TraefikGateway: true },
  ...{ EnvoyGateway: false, IstioGateway: false, GkeGateway: false, GenericGateway: false },
};

/** Those that check the health of pods themselves. The others go by readiness. */
export const CHECKING = { AwsAlb, AwsAlbGateway, AwsNlb, AzureAppGateway, GkeGateway, GkeIngress };

/** The same balancers with the props that change what they write. */
export const VARIANTS = {
  'GkeIngress, internal': new GkeIngress({ internal: true, staticIpName: 'shop', proxySubnet: '10.129.0.0/23' }),
  'GkeGateway, internal': new GkeGateway({
    gatewayClass: Object.values(GkeGatewayClass).find((name) => name.endsWith('rilb')),
    proxySubnet: '10.129.0.0/23',
  }),
  'GkeGateway, classic': new GkeGateway({
    gatewayClass: Object.values(GkeGatewayClass).find((name) => name.endsWith('gxlb')),
  }),
  'AwsClassicElb, internal': new AwsClassicElb({ internal: true }),
  'AwsNlb, Auto Mode': new AwsNlb({ autoMode: true, internal: true }),
  'AwsAlb, Auto Mode': new AwsAlb({ autoMode: true, sourceCidrs: ['10.0.0.0/16'] }),
  'AwsAlb, in a group': new AwsAlb({ group: 'shop' }),
  'NginxIngress, served by Traefik': new NginxIngress({ servedByTraefik: true }),
  'ServiceLoadBalancer, GKE': new ServiceLoadBalancer({
    provider: LoadBalancerProvider.GKE,
    internal: true,
    address: '10.0.0.7',
  }),
  'ServiceLoadBalancer, Azure': new ServiceLoadBalancer({ provider: LoadBalancerProvider.AZURE }),
};

/** Whether a balancer takes an app with these props, rather than refuse it. */
export function accepts(balancer: Balancer, props: Partial<WebAppProps>, Preset = WebApp): boolean {
  try {
    new Preset(newChart().chart, 'web', { ...BASICS, hosts: ['shop.example.com'], balancer, ...props });
    return true;
  } catch (error) {
    if ((error as Error).name !== 'EvenkeelError') throw error;
    return false;
  }
}

/** One certificate of each kind that a balancer can use. */
export function certificatesOf(balancer: Balancer): Certificate[] {
  return [
    Certificate.fromCertManager({ issuer: 'letsencrypt' }),
    Certificate.fromSecret('tls'),
    Certificate.fromAcm(ARN),
    Certificate.fromGooglePreShared('shop'),
    Certificate.googleManaged(),
    Certificate.fromGoogleCertificateMap('shop'),
  ].filter((certificate) => accepts(balancer, { certificate, plainHttp: PlainHttp.SERVE }));
}
