const unit = require('../../jest.config');

/** Scenarios on a real cluster. Each file starts its own, so files take turns and the tests in one overlap. */
module.exports = {
  ...unit,
  rootDir: '../..',
  roots: ['<rootDir>/test/cluster'],
  testPathIgnorePatterns: [],
  maxWorkers: 1,
  maxConcurrency: 5,
  testTimeout: 600_000,
  reporters: ['default', '<rootDir>/test/cluster/harness/reporter.js'],
};
