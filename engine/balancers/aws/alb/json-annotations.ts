import type { Schema } from '../../../model/schema';

// The JSON in annotations, as pkg/ingress/config_types.go of the controller reads it. alb-weight-invalid judges the weights' range.

const conditions = (...all: string[]): string => all.join('\n');

export const ACTION: Schema = {
  'type!': 'forward|redirect|fixed-response',
  'targetGroupARN targetGroupName': 'string',
  fixedResponseConfig: { 'statusCode! contentType': 'string', messageBody: 'string 0..1024' },
  redirectConfig: { 'host path port protocol query': 'string', 'statusCode!': 'HTTP_301|HTTP_302' },
  forwardConfig: {
    targetGroups: [
      {
        'targetGroupARN targetGroupName serviceName': 'string',
        servicePort: 'intOrString',
        weight: 'integer',
        '?': conditions(
          'needs serviceName targetGroupARN targetGroupName',
          'if serviceName: forbids targetGroupARN targetGroupName',
          'if serviceName: needs servicePort',
        ),
      },
    ],
    targetGroupStickinessConfig: { enabled: 'boolean', durationSeconds: 'integer' },
  },
  '?': conditions(
    'if type=fixed-response: needs fixedResponseConfig',
    'if type=redirect: needs redirectConfig',
    'if type=forward: needs forwardConfig targetGroupARN targetGroupName',
    'if type=forward forwardConfig: forbids targetGroupARN targetGroupName',
  ),
};

const TEXTS = { 'values regexValues': ['string'], '?': 'one values[] regexValues[]' } as const;
const SOME = 'needs values[]';
const BLOCKS = {
  'host-header': 'hostHeaderConfig',
  'path-pattern': 'pathPatternConfig',
  'http-header': 'httpHeaderConfig',
  'http-request-method': 'httpRequestMethodConfig',
  'query-string': 'queryStringConfig',
  'source-ip': 'sourceIpConfig',
};

export const CONDITIONS: Schema = [
  {
    'field!': Object.keys(BLOCKS).join('|'),
    'hostHeaderConfig pathPatternConfig': TEXTS,
    httpHeaderConfig: { 'httpHeaderName!': 'string', ...TEXTS },
    httpRequestMethodConfig: { values: ['string'], '?': SOME },
    queryStringConfig: { values: [{ key: 'string', 'value!': 'string 1..' }], '?': SOME },
    sourceIpConfig: { values: ['range'], '?': SOME },
    '?': conditions(...Object.entries(BLOCKS).map(([field, block]) => `if field=${field}: needs ${block}`)),
  },
];

export const TRANSFORMS: Schema = [
  {
    'type!': 'url-rewrite|host-header-rewrite',
    'urlRewriteConfig hostHeaderRewriteConfig': { rewrites: [{ 'regex replace': 'string' }], '?': 'needs rewrites[]' },
    '?': conditions(
      'if type=url-rewrite: needs urlRewriteConfig',
      'if type=host-header-rewrite: needs hostHeaderRewriteConfig',
    ),
  },
];

export const MUTUAL_TLS: Schema = [
  {
    'port!': '1..65535',
    'mode!': 'off|passthrough|verify',
    trustStore: 'string',
    ignoreClientCertificateExpiry: 'boolean',
    '?': conditions(
      'if mode=verify: needs trustStore',
      'if mode!=verify: forbids trustStore ignoreClientCertificateExpiry',
    ),
  },
];

export const OIDC: Schema = { 'issuer! authorizationEndpoint! tokenEndpoint! userInfoEndpoint! secretName!': 'string' };

export const COGNITO: Schema = { 'userPoolARN! userPoolClientID! userPoolDomain!': 'string' };

export const JWT: Schema = { 'jwksEndpoint! issuer!': 'string' };
