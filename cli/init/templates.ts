const TSCONFIG = {
  compilerOptions: {
    target: 'es2022',
    module: 'node16',
    rootDir: '.',
    strict: true,
    isolatedModules: true,
    skipLibCheck: true,
    noEmit: true,
    types: ['node', 'jest'],
  },
  include: ['apps', 'test'],
};

const DEPENDENCIES = ['cdk8s', 'cdk8s-plus-27', 'constructs'];
const DEV_DEPENDENCIES = [
  '@swc/core',
  '@swc/jest',
  '@types/jest',
  '@types/node',
  'cdk8s-cli',
  'jest',
  'ts-node',
  'typescript',
];

export interface Project {
  /** Where npm is to get Evenkeel. */
  readonly evenkeel: string;
  /** The versions that Evenkeel itself is tested with. */
  readonly versions: Readonly<Record<string, string>>;
  readonly workflow: string;
}

/** The files that every project has, by path. */
export function commonFiles({ evenkeel, versions, workflow }: Project): Record<string, string> {
  const pick = (names: string[]): object => Object.fromEntries(names.map((name) => [name, versions[name]]));
  const json = (value: object): string => `${JSON.stringify(value, undefined, 2)}\n`;
  return {
    'package.json': json({
      name: 'manifests',
      private: true,
      scripts: { synth: 'evenkeel synth', test: 'jest' },
      dependencies: { ...pick(DEPENDENCIES), evenkeel },
      devDependencies: pick(DEV_DEPENDENCIES),
      jest: { ci: false, roots: ['test'], transform: { '\\.ts$': '@swc/jest' } },
    }),
    'tsconfig.json': json(TSCONFIG),
    'cdk8s.yaml': 'language: typescript\napp: npx ts-node --transpile-only apps/main.ts\noutput: dist\n',
    '.github/workflows/manifests.yml': workflow,
    '.gitignore': 'node_modules/\n',
  };
}
