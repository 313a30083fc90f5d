import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/{unit,e2e}/*.test.js'],
    globalSetup: 'test/support/global-setup.js',
    testTimeout: 90_000,
    hookTimeout: 90_000,
    // Each file of end-to-end tests has an engine of its own.
    maxWorkers: 4,
    expect: { requireAssertions: true, poll: { timeout: 30_000, interval: 150 } },
  },
});
