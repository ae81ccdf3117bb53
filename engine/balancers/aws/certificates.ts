import type { CertificateSource } from '../../model/certificate';
import { unique } from '../../model/collections';
import type { EntranceIntent } from '../../model/intent';
import type { Field } from '../../model/manifest';
import { type Fact, fact, UNKNOWN } from '../../model/traffic-path';
import { byCertificate } from '../shared/host-certificates';

/** The certificate that an annotation names. A list of several is no one certificate. */
export function acmCertificate(at: Field): Fact<CertificateSource> | undefined {
  if (!at.text) return undefined;
  return at.text.includes(',') ? UNKNOWN : fact({ kind: 'acm', arn: at.text.trim() }, at);
}

/** An ALB picks among them by the host that a client asks for. The first is for a client that names none. */
export function certificateArns(entrance: EntranceIntent): string[] {
  return unique(
    byCertificate(entrance).flatMap(({ certificate }) => (certificate?.kind === 'acm' ? certificate.arn : [])),
  );
}
