import { EvenkeelError } from '../engine/model/errors';
import type { Finding } from '../engine/model/finding';
import { isObject, Manifest } from '../engine/model/manifest';
import { printable, quote } from '../engine/model/text';
import { check } from './check/check';
import { type Config, loadConfig, OPTION_KEYS, optionsIn } from './check/config';
import { allowKeys, textIn } from './check/config-fields';
import { survey } from './check/survey';
import type { InputError } from '../engine/source/read';
import { fails, objectOf, tallyOf } from './report/report';

/** The `properties` of the plugin in cdk8s.yaml. They win over the configuration file. */
export interface EvenkeelValidationProps {
  /**
   * What runs the load balancers: `gke`, `aws`, `aws-lbc`, `eks-auto`, `azure` or `bare-metal`.
   * @default - inferred
   */
  readonly platform?: string;
  /**
   * The cluster's version, such as `"1.35"`.
   * @default - the oldest release that upstream supports
   */
  readonly kubernetesVersion?: string;
  /**
   * Whether all exposed apps use WebSockets, or none does.
   * @default - inferred
   */
  readonly websockets?: boolean;
  /**
   * The least severity that is a violation: `error` or `warning`.
   * @default "error"
   */
  readonly failOn?: string;
  /**
   * A file of options and suppressions.
   * @default - `.evenkeel.yaml`, if there is one
   */
  readonly config?: string;
}

interface Violation {
  readonly ruleName: string;
  readonly recommendation: string;
  readonly fix: string;
  readonly violatingResources: { resourceName: string; manifestPath: string; locations: string[] }[];
}

/** The part of cdk8s-cli's `ValidationContext` that we use, so that the package need not depend on it. */
interface ValidationContext {
  readonly manifests: readonly string[];
  readonly report: {
    addViolation(violation: Violation): void;
    submit(status: 'success' | 'failure', metadata?: Record<string, string>): void;
  };
}

/** `evenkeel check` as a `validations:` plugin of cdk8s.yaml. cdk8s has no severities, so only what fails is listed. */
export class EvenkeelValidation {
  private readonly config: Config;

  constructor(props: EvenkeelValidationProps = {}) {
    if (!isObject(props)) throw new EvenkeelError(`cdk8s.yaml: properties must be a map, not ${quote(props)}.`);
    const root = new Manifest({ properties: props }, { file: 'cdk8s.yaml' }).get('properties');
    allowKeys(root, [...OPTION_KEYS, 'config']);
    this.config = loadConfig(textIn(root.get('config')), process.cwd(), optionsIn(root));
  }

  async validate({ manifests, report }: ValidationContext): Promise<void> {
    if (!manifests.length) return report.submit('success');
    const result = check(await survey(manifests, { cwd: process.cwd(), stdin: () => undefined }), this.config);
    const failing = result.findings.filter((finding) => fails(finding, this.config.failOn));
    const violations = [...result.errors.map(unusable), ...failing.map(violationOf)];
    for (const violation of violations) report.addViolation(violation);
    report.submit(violations.length ? 'failure' : 'success', { Findings: tallyOf(result) });
  }
}

function violationOf(finding: Finding): Violation {
  const { rule, name, file = '', line, field, message, fix } = finding;
  const location = printable([objectOf(finding), field, `line ${line}`].filter(Boolean).join(', '));
  return {
    ruleName: rule,
    recommendation: printable(message),
    fix: printable(fix),
    violatingResources: [{ resourceName: printable(name), manifestPath: file, locations: [location] }],
  };
}

function unusable({ file, line = 1, message }: InputError): Violation {
  return {
    ruleName: 'unusable-input',
    recommendation: printable(message),
    fix: 'Repair what writes this file.',
    violatingResources: [{ resourceName: '', manifestPath: file, locations: [`line ${line}`] }],
  };
}
