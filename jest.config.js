/** Unit tests: no cluster, root or network. The other suites extend this file. */
module.exports = {
  roots: ['<rootDir>/test'],
  testMatch: ['**/*.test.ts'],
  testPathIgnorePatterns: ['<rootDir>/test/cluster/', '<rootDir>/test/install/', '<rootDir>/test/vendor/'],
  transform: { '\\.ts$': ['@swc/jest', { jsc: { target: 'es2022', parser: { syntax: 'typescript' } } }] },
  moduleNameMapper: { '^evenkeel$': '<rootDir>/constructs/index.ts' },
  // Projects that tests write to a temporary folder find their packages here.
  modulePaths: ['<rootDir>/node_modules'],
  testTimeout: 120_000,
  // Each file leaves its modules on the heap, until collecting garbage takes longer than the tests.
  workerIdleMemoryLimit: '600MB',
};
