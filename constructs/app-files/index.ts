import { Construct } from 'constructs';
import { EvenkeelError, refuse } from '../../engine/model/errors';
import { assertValid } from '../../engine/model/props';
import { printable, quote } from '../../engine/model/text';
import { describeScope } from '../output/scopes';
import { building, findChart } from '../patterns/construction';
import type { Entrance } from '../patterns/entrance';
import { snapshot } from '../patterns/snapshot';
import type { IApp } from '../patterns/app';
import { FolderOfApps } from './build';
import { appFilesChecks, type AppFilesProps } from './props';

/**
 * One app for each `NAMESPACE/NAME.yaml` in a folder, whose keys are the props. A file runs no code and cannot reach
 * outside its namespace. The faults of all files stop the synthesis together, each with its line.
 */
export class AppFiles extends Construct {
  private readonly apps: FolderOfApps;

  constructor(scope: Construct, id: string, props: AppFilesProps) {
    super(scope, id);
    this.apps = building(this, () => {
      assertValid(appFilesChecks, props, '');
      if (findChart(this)) refuse('scope', 'it makes a chart for each namespace. Put it beneath a Platform instead.');
      return new FolderOfApps(this, snapshot(props));
    });
    describeScope(this, { audit: (cluster) => this.apps.faultsIn(cluster) });
  }

  /** The app of one file, for the program to patch or to pass to `allowFrom`. */
  app(namespace: string, name: string): IApp {
    return (
      this.apps.appAt(namespace, name) ?? this.lacks(`there is no app ${quote(`${namespace}/${name}`)}. Add its file.`)
    );
  }

  /** The `sharedEntrance` that serves a namespace, for the program's own apps. Give it their hosts and namespaces. */
  entrance(namespace: string): Entrance {
    const wayOut = "Set sharedEntrance, with the hosts and the namespaces of the program's apps.";
    return this.apps.shared?.for(namespace) ?? this.lacks(`no Entrance serves ${quote(namespace)}. ${wayOut}`);
  }

  /** A bad file is the likelier cause. */
  private lacks(message: string): never {
    throw new EvenkeelError([...this.apps.faultsIn(), `${this.node.path}: ${message}`].map(printable).join('\n'));
  }
}
