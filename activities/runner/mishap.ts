import { existsSync } from 'node:fs';
import { diskTrouble } from '../state/disk.ts';
import { failureOf, type RunExit, type RunSpec } from './run-folder.ts';

export const hasLostWorktree = ({ needs }: RunSpec) => needs !== undefined && !existsSync(needs.worktree);

/** What spoilt a run that has just ended. Without its files even a success means nothing, since a check may pass on none. */
export function mishapOf(spec: RunSpec, exit: RunExit): string | undefined {
  const { needs } = spec;
  if (hasLostWorktree(spec)) return 'Its worktree was deleted during a run.';
  if (!needs || !failureOf(exit)) return undefined;
  return existsSync(needs.gitDir) ? diskTrouble(needs.worktree)?.message : 'The repository was moved during a run.';
}
