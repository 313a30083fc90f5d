import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/install/*.test.js'],
    globalSetup: 'test/install/global-setup.js',
    testTimeout: 600_000,
    hookTimeout: 90_000,
    maxWorkers: 2,
    expect: { requireAssertions: true, poll: { timeout: 60_000, interval: 50 } },
  },
});
