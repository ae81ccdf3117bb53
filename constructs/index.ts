export { AppFiles } from './app-files';
export type { AppFileLimits } from './app-files/limits';
export type { AppFilesProps } from './app-files/props';
export { Entrance, type EntranceProps } from './patterns/entrance';
export type { Canary } from './patterns/canary';
export type { ClusterOptions } from './patterns/cluster-options';
export type { IApp } from './patterns/app';
export type { AppOptions } from './patterns/app-options';
export { ChartNamespace, type ChartNamespaceProps } from './patterns/chart-namespace';
export { InternalService, type InternalServiceProps } from './patterns/internal-service';
export { Platform, type PlatformProps } from './patterns/platform';
export { ElbWebService, StickyWebApp } from './patterns/presets';
export { type CorsOptions, InheritedFeature, type RouteFeatures } from './patterns/route-features';
export type { RouteOptions } from './patterns/route-plan';
export { ServiceRoute, type ServiceRouteProps } from './patterns/service-route';
export { Suppressions } from './patterns/suppressions';
export { WebApp } from './patterns/web-app';
export type { EntranceRoute, WebAppProps } from './patterns/web-app-props';
export { GitOpsApp, type GitOpsAppProps } from './output/gitops-app';

export { Auth } from '../engine/model/auth';
export { Certificate, type CertManagerOptions, type Named } from '../engine/model/certificate';
export { PlainHttp } from '../engine/model/intent';
export { ServiceMesh } from '../engine/model/mesh';
export { AppProtocol } from '../engine/model/protocol';
export { type CookieOptions, Stickiness } from '../engine/model/stickiness';
export type { Autoscaling } from './workload/autoscaler';
export type { ContainerOptions, EnvSource, RunAs, VolumeMount } from './workload/container-options';
export { type AutoDrainOptions, Drain, type ProxyDrainOptions } from './workload/drain';
export {
  type Existing,
  type ExistingBudget,
  type ExistingNames,
  type ExistingPort,
  ServiceType,
} from './workload/existing';
export type { PodOptions } from './workload/pod-options';
export type { ResourceRange, Resources } from './workload/resources';
export type { NodePorts } from './workload/service';
export type { Storage } from './workload/storage';
export type { ExtraContainer, Toleration } from './workload/pod-shapes';
export type { AnyObject, AnyString, Shape } from './workload/shape';
// API Extractor takes `export type * as` for a second namespace.
import type * as kube from './workload/kube';
export type { kube };

export type { Balancer } from '../engine/balancers/balancer';
export { AwsAlb, type AwsAlbProps } from '../engine/balancers/aws/alb';
export { AwsAlbGateway, type AwsAlbGatewayProps } from '../engine/balancers/aws/gateway';
export { AzureAppGateway, type AzureAppGatewayProps } from '../engine/balancers/azure/app-gateway';
export { GenericGateway, type GenericGatewayProps } from '../engine/balancers/generic';
export { AwsClassicElb, type AwsClassicElbProps } from '../engine/balancers/aws/classic-elb';
export { AwsNlb, type AwsNlbProps } from '../engine/balancers/aws/nlb';
export { IstioGateway, type IstioGatewayProps } from '../engine/balancers/istio';
export { EnvoyGateway, type EnvoyGatewayProps } from '../engine/balancers/envoy';
export { GkeGateway, GkeGatewayClass, type GkeGatewayProps } from '../engine/balancers/gke/gateway';
export { GkeIngress, type GkeIngressProps } from '../engine/balancers/gke/ingress';
export { NginxIngress, type NginxIngressProps } from '../engine/balancers/nginx';
export { LoadBalancerProvider, type ServiceLoadBalancerProps } from '../engine/balancers/service-load-balancer/props';
export { ServiceLoadBalancer } from './patterns/service-load-balancer';
export { TraefikGateway, type TraefikGatewayProps } from '../engine/balancers/traefik/gateway';
export { TraefikIngress, type TraefikIngressProps } from '../engine/balancers/traefik/ingress';
export { ExternalTrafficPolicy } from '../engine/balancers/shared/traffic-policy';
export type { BalancerProps } from '../engine/balancers/shared/own-annotations';
export type { ExistingGateway } from '../engine/balancers/shared/gateway-options';

export type { Finding } from '../engine/model/finding';
export type { Field, FieldPath, Manifest } from '../engine/model/manifest';
export { type Problem, type Rule, type RuleContext, type RuleDescription, Severity } from '../engine/model/rule';
export type { Listener, TrafficPath } from '../engine/model/traffic-path';
export type { RouteBackend, TrafficRoute } from '../engine/model/traffic-route';
export type { ProxyProps } from '../engine/balancers/shared/client-address';
export type { StickinessKind } from '../engine/model/stickiness';
