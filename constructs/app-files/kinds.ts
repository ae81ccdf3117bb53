import type { Construct } from 'constructs';
import { assertInternalServiceProps, InternalService } from '../patterns/internal-service';
import { ElbWebService, StickyWebApp } from '../patterns/presets';
import { WebApp } from '../patterns/web-app';
import { assertWebAppProps } from '../patterns/web-app-props';

export type App = WebApp | InternalService;

export interface Kind {
  readonly App: new (scope: Construct, id: string, props: never) => App;
  /** The name of its props in the schema. */
  readonly props: string;
  readonly assertProps: (props: never) => void;
}

const WEB = { props: 'WebAppProps', assertProps: assertWebAppProps };

/** What a file's `kind` may be. */
export const KINDS: Readonly<Record<string, Kind>> = {
  WebApp: { ...WEB, App: WebApp },
  StickyWebApp: { ...WEB, App: StickyWebApp },
  ElbWebService: { ...WEB, App: ElbWebService },
  InternalService: { props: 'InternalServiceProps', assertProps: assertInternalServiceProps, App: InternalService },
};

/** The props that no file can set, each with the way out. */
export const CODE_ONLY: Readonly<Record<string, string>> = {
  balancer: 'The platform team chooses it. Leave it out, or name an Entrance in entrance.',
  deployment: 'Describe the pods with image and the other pod props.',
};
