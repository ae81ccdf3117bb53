import { basename, dirname, join } from 'node:path';
import type { Tree } from './tree';

const DATA = /^(?:test[-_]?(?:data|files|cases|fixtures)|_?fixtures?|goldens?|__\w+__)$/i;
/** These are as often the name of an environment. */
const TESTS = /^(?:tests?|testing|e2e(?:-tests?)?|(?:unit|integration)[-_]?tests?)$/i;
const ENVIRONMENTS = /^(?:overlays?|envs?|environments?|clusters?|stages|namespaces|tenants|apps|dist)$/i;
const ENVIRONMENT = /^(?:prod(?:uction)?|prd|stag(?:e|ing)|dev(?:elopment)?|qa|uat|live|base)$/i;

/** Returns a function that says whether a folder lies in test data. A folder that the user gave is never that. */
export function testDataFinder(given: ReadonlySet<string>, tree: Tree): (folder: string) => boolean {
  const known = new Map<string, boolean>();
  const isEnvironment = (folder: string): boolean => {
    const parent = dirname(folder);
    const isSibling = (name: string): boolean => ENVIRONMENT.test(name) && tree.typeOf(join(parent, name)) === 'folder';
    return ENVIRONMENTS.test(basename(parent)) || tree.namesIn(parent).some(isSibling);
  };
  const isTestData = (folder: string): boolean => {
    if (given.has(folder) || dirname(folder) === folder) return false;
    const name = basename(folder);
    const is =
      known.get(folder) ??
      (isTestData(dirname(folder)) || DATA.test(name) || (TESTS.test(name) && !isEnvironment(folder)));
    known.set(folder, is);
    return is;
  };
  return isTestData;
}
