import { dump } from 'js-yaml';
import { AppFiles, type AppFilesProps, GitOpsApp, Platform, type PlatformProps, TraefikIngress } from 'evenkeel';
import { folderWith } from '../../cli/support';

export const WEB = { image: 'registry.example.com/chat:1.4.2', port: 3000, hosts: ['chat.example.com'] };

export interface Setup extends Partial<AppFilesProps> {
  platform?: PlatformProps;
  before?: (platform: Platform) => void;
}

/** A program over these files, each given as text or as data. */
export function programOver(files: Record<string, string | object>, { platform, before, ...props }: Setup = {}) {
  const texts = Object.entries(files).map(([name, file]) => [name, typeof file === 'string' ? file : dump(file)]);
  const folder = folderWith(Object.fromEntries(texts));
  const app = new GitOpsApp();
  const cluster = new Platform(app, 'production', { balancer: new TraefikIngress(), ...platform });
  before?.(cluster);
  const teams = new AppFiles(cluster, 'teams', { folder, ...props });
  /** The first line of each error, without the folder. */
  const errors = (): string[] => {
    try {
      return (app.synthYaml(), []);
    } catch (error) {
      if ((error as Error).name !== 'EvenkeelError') throw error;
      return (error as Error).message
        .replaceAll(`${folder}/`, '')
        .split('\n')
        .filter((line) => line.startsWith('error'))
        .map((line) => line.replace(/^error: /, ''));
    }
  };
  return { app, cluster, teams, folder, errors };
}

export const errorsOf = (file: string | object, setup?: Setup) =>
  programOver({ 'chat/chat.yaml': file }, setup).errors();
