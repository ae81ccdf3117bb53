import { App, type IResolver } from 'cdk8s';
import { type Finding, published } from '../../engine/model/finding';
import { isObject } from '../../engine/model/manifest';
import { assertValid, listWith, nonEmptyText, shape, that } from '../../engine/model/props';
import { printable } from '../../engine/model/text';
import { chartFilesOf, yamlOf } from './files';
import { recoverFolder, redirected } from './folder';
import { guardCharts } from './guard';
import { errorsOf, printRemarks, throwIfAny } from './messages';
import { notesText } from './plan';
import { review, type Review } from './review';
import { type AppOutput, writeApp } from './shared-folder';
import { duringSynthesis } from './synthesis';

export interface GitOpsAppProps {
  /**
   * The folder to write. Leave it out for `evenkeel synth` and `cdk8s synth`, which take it from `cdk8s.yaml`.
   * @default - `CDK8S_OUTDIR`, or else `dist`
   */
  readonly outdir?: string;
  /**
   * As for `cdk8s.App`.
   * @default - none
   */
  readonly resolvers?: IResolver[];
}

const checks = shape<GitOpsAppProps>({ outdir: nonEmptyText, resolvers: listWith(that('a cdk8s resolver', isObject)) });

/** A `cdk8s.App` that validates once, in linear time, and writes a folder fit to commit. */
export class GitOpsApp extends App {
  private readonly outputOwner: Omit<AppOutput, 'charts'>;

  constructor(props: GitOpsAppProps = {}) {
    assertValid(checks, props, 'GitOpsApp');
    super({ ...props, outdir: props.outdir && redirected(props.outdir) });
    // A command runs a program once, so two apps in it are never two versions of one.
    this.outputOwner = { app: Symbol(), mayReplace: props.outdir !== undefined && !process.env.CDK8S_OUTDIR };
    guardCharts(this);
  }

  /** What the rules find in the final output, worst first. It writes nothing, and does not throw for a finding. */
  check(): Finding[] {
    const result = review(this);
    throwIfAny(errorsOf({ ...result, findings: [] }));
    return result.findings.map(published);
  }

  /** Writes one file for each chart and a kustomization for each cluster. After any error it writes nothing. */
  override synth(): void {
    recoverFolder(this.outdir);
    const result = this.validated();
    const notes = writeApp(this.outdir, { ...this.outputOwner, charts: chartFilesOf(result.charts) });
    printRemarks(result);
    if (notes.length) process.stderr.write(notesText(notes));
  }

  /** The same documents as one text. */
  override synthYaml(): string {
    return this.validated()
      .charts.filter(({ documents }) => documents.length)
      .map(yamlOf)
      .join('---\n');
  }

  private validated(): Review {
    return duringSynthesis(this, () => {
      const result = review(this);
      const fromConstructs = this.node
        .findAll()
        .flatMap(({ node }) => node.validate().map((error) => `error: ${printable(`${node.path}: ${error}`)}`));
      throwIfAny([...fromConstructs, ...errorsOf(result)]);
      return result;
    });
  }
}
