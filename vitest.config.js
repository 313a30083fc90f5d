import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/{unit,e2e}/*.test.js'],
    globalSetup: 'test/support/global-setup.js',
    testTimeout: 90_000,
    hookTimeout: 90_000,
    // Each file of end-to-end tests has an engine of its own, and waits for it about half of the time.
    maxWorkers: Math.min(2 * availableParallelism(), 12),
    // Most polls run a command, which takes a core from the work that they wait for.
    expect: { requireAssertions: true, poll: { timeout: 30_000, interval: 150 } },
  },
});
