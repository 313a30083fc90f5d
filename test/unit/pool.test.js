import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { afterAll, expect, test, vi } from 'vitest';
import { holds } from '../support/property.js';

const home = mkdtempSync(join(tmpdir(), 'handrail-pool-'));
afterAll(() => rmSync(home, { recursive: true }));
vi.stubEnv('HANDRAIL_HOME', home);
const { lease, poolOf } = await import('../../activities/git/pool.ts');

test('jobs that ask at the same moment never share a worktree, whoever had each one last', () => {
  let repositories = 0;
  const names = ['a', 'b', 'c'];
  return holds(
    fc.shuffledSubarray(names, { minLength: 2 }),
    fc.array(fc.constantFrom(...names, 'gone'), { minLength: 3, maxLength: 4 }),
    async (askers, lastJobs) => {
      const repository = { key: `r${repositories++}` };
      const free = (job) => ({
        path: mkdtempSync(join(home, 'tree-')),
        gitDir: home,
        job,
        use: 'clean',
        state: 'free',
      });
      poolOf(repository).push(...lastJobs.map(free));
      const leased = await Promise.all(askers.map((name) => lease({ name, repository }, 'clean', '')));
      expect(leased.map(({ job }) => job)).toEqual(askers);
    },
  );
});
