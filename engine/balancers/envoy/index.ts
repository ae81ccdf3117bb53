import { assertValid, dnsLabel, objectName, shape } from '../../model/props';
import type { Balancer } from '../balancer';
import { PROXY_CHECKS, type ProxyProps } from '../shared/client-address';
import { type ExistingGateway, existingGateway } from '../shared/gateway-options';
import { annotating } from '../shared/own-annotations';
import { refuseBesideGateway } from '../shared/proxy-gateway';
import type { BalancerWriter } from '../writer';
import { DEFAULT_CLASS, NAME } from './facts';
import { markIfForeign } from './foreign-class';
import { envoyGatewayWriter } from './writer';

export interface EnvoyGatewayProps extends ProxyProps {
  /**
   * The GatewayClass that Envoy Gateway serves.
   * @default 'eg'
   */
  readonly gatewayClassName?: string;
  /**
   * A Gateway that someone else runs, to attach to.
   * @default - a Gateway is written, and with it Envoy Gateway starts a proxy and a load balancer
   */
  readonly gateway?: ExistingGateway;
  /**
   * Where the Envoy pods run, which is what a NetworkPolicy admits.
   * @default 'envoy-gateway-system'
   */
  readonly controllerNamespace?: string;
}

const checks = shape<EnvoyGatewayProps>({
  ...PROXY_CHECKS,
  gatewayClassName: objectName,
  gateway: existingGateway,
  controllerNamespace: dnsLabel,
});

/** Envoy Gateway, with the Gateway API's standard CRDs. Its cookie is a hash, so a rollout moves some clients. */
export class EnvoyGateway implements Balancer {
  readonly name: string = NAME;
  /** @internal */
  readonly _writer: BalancerWriter;

  constructor(props: EnvoyGatewayProps = {}) {
    assertValid(checks, props, NAME);
    refuseBesideGateway(NAME, props, ['gatewayClassName']);
    const className = props.gatewayClassName ?? DEFAULT_CLASS;
    const writer = envoyGatewayWriter(
      { className, existing: props.gateway, annotations: markIfForeign(className) },
      props.controllerNamespace ?? 'envoy-gateway-system',
      props.seesClientAddress,
    );
    this._writer = annotating(this.name, props, writer);
  }
}
