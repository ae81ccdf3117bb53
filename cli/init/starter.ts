import { unique } from '../../engine/model/collections';

/** The classes and enums that lines of props use, such as `Certificate`. Comments and strings do not count. */
function namesIn(props: readonly string[]): string[] {
  return props.flatMap((prop) => prop.replace(/'[^']*'|\/\/.*/g, '').match(/(?<![\w.])[A-Z]\w+/g) ?? []);
}

const SHARED = `  // The apps share an Entrance, which gets the hosts of each file.
  sharedEntrance: { name: 'edge' },
`;

function main(balancer: string, starter: readonly string[], hasRoutes: boolean): string {
  const stated = starter.some((line) => line.startsWith('balancer:'));
  const props = stated ? starter : [`balancer: new ${balancer}(),`, ...starter];
  const names = unique(['AppFiles', 'GitOpsApp', 'Platform', ...namesIn(props)]).sort();
  return `import { ${names.join(', ')} } from 'evenkeel';

const app = new GitOpsApp();

// The cluster's defaults, which every app inherits. Its manifests go to dist/production.
const production = new Platform(app, 'production', {
${props.map((prop) => `  ${prop}`).join('\n')}
});

// One app for each teams/NAMESPACE/NAME.yaml.
new AppFiles(production, 'teams', {
  folder: 'teams',
  createNamespaces: true,
${hasRoutes ? SHARED : ''}});

app.synth();
`;
}

const APP = `# yaml-language-server: $schema=../../node_modules/evenkeel/app-file.schema.json
image: registry.example.com/web:1.0.0
port: 8080
hosts: [www.example.com]
`;

const TEST = `import { GitOpsApp, Severity } from 'evenkeel';

// Runs main.ts without writing dist/, so every app that it builds is tested.
const synth = jest.spyOn(GitOpsApp.prototype, 'synth').mockImplementation(() => {});
require('../apps/main');
const apps = synth.mock.contexts as GitOpsApp[];

test('main.ts builds valid manifests', () => {
  expect(apps.map((app) => app.synthYaml()).join('')).toContain('kind:');
});

test('the manifests lose no traffic', () => {
  const findings = apps.flatMap((app) => app.check());
  expect(findings.filter((finding) => finding.severity !== Severity.INFO)).toEqual([]);
});
`;

const README = `# Manifests

\`apps/main.ts\` holds the cluster's defaults. To add an app, copy \`teams/web/web.yaml\` to \`teams/NAMESPACE/NAME.yaml\`;
its keys are the props of Evenkeel's \`WebApp\`, and an editor completes them.

\`\`\`sh
npm install
npm run synth
npm test
\`\`\`

\`dist/\` is generated: commit it, and point Argo CD or Flux at \`dist/production\`, or run
\`kubectl apply -k dist/production\`. It holds the Namespaces too, so a sync that prunes deletes one with its last app.
`;

/** The program of a new project. `starter` has the lines of the Platform's props. */
export function starterFiles(balancer: string, starter: readonly string[], hasRoutes: boolean): Record<string, string> {
  return {
    'apps/main.ts': main(balancer, starter, hasRoutes),
    'teams/web/web.yaml': APP,
    'test/main.test.ts': TEST,
    'README.md': README,
  };
}
