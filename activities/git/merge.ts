import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { HandrailError } from '../../model/errors.ts';
import { inert, listed } from '../../model/text.ts';
import { freeBytes } from '../state/disk.ts';
import { entries, GitError, type GitPlace, git, tryGit } from './git.ts';
import { checkoutOf, tipOf } from './repository.ts';

/** With more free than this, a change is not measured. */
const PLENTY_BYTES = 2 ** 31;

/** Merges two commits in memory. */
export async function mergedTree(
  place: GitPlace,
  a: string,
  b: string,
): Promise<{ tree: string; conflicts?: string[] }> {
  const args = ['merge-tree', '--write-tree', '-z', '--name-only', '--no-messages', a, b];
  const result = await tryGit(place, args);
  const [tree, ...conflicts] = entries(result.stdout.toString());
  if (!tree) throw new GitError(args, result);
  return result.exitCode === 0 ? { tree } : { tree, conflicts };
}

export function isMerging({ gitDir }: { gitDir: string }): boolean {
  return existsSync(join(gitDir, 'MERGE_HEAD'));
}

/** The commit of the base that a worktree's work is measured against, even in the middle of a merge. */
export function forkOf(place: GitPlace, worktree: { gitDir: string }, baseRef: string): Promise<string> {
  return git(place, ['merge-base', baseRef, ...headsOf(worktree)]);
}

export const headsOf = (worktree: { gitDir: string }) => (isMerging(worktree) ? ['HEAD', 'MERGE_HEAD'] : ['HEAD']);

/** Merges the base into a worktree without committing, and returns the files that conflict. */
export async function mergeIntoWorktree(place: GitPlace & { gitDir: string }, baseRef: string): Promise<string[]> {
  if (!isMerging(place)) {
    const args = ['merge', '--no-commit', '--no-ff', '--no-verify-signatures', '--no-autostash', baseRef];
    const result = await tryGit(place, args);
    if (result.exitCode !== 0 && !isMerging(place)) throw new GitError(args, result);
  }
  return entries(await git(place, ['diff-files', '-z', '--name-only', '--diff-filter=U', '--ignore-submodules=dirty']));
}

/**
 * Moves the base forward from `from` to `to`, with the checkout that has it. It does nothing if the base has moved on.
 * Git itself refuses where that would overwrite anything uncommitted, an ignored file included.
 */
export async function advanceBase(place: GitPlace, base: string, from: string, to: string): Promise<void> {
  const checkout = await checkoutOf(place, base);
  if ((await tipOf(place, base)) !== from) return;
  if (checkout) await requireRoomFor(place, checkout, from, to);
  const args = checkout
    ? [
        'merge',
        '--quiet',
        '--ff-only',
        '--no-overwrite-ignore',
        '--no-autostash',
        '--no-verify-signatures',
        '--no-squash',
        to,
      ]
    : ['fetch', '--quiet', '--no-write-fetch-head', '--no-tags', '--no-prune', '.', `${to}:refs/heads/${base}`];
  const result = await tryGit(checkout ? { path: checkout, env: place.env } : place, args);
  if (result.exitCode === 0 || (await tipOf(place, base)) !== from) return;

  const inTheWay = [...inert(result.stderr).matchAll(/^\t(.+)$/gm)].map(([, path = '']) => path);
  if (inTheWay.length === 0) throw new GitError(args, result);
  throw new HandrailError(
    'blocked',
    `It would overwrite uncommitted work in ${checkout}: ${listed(inTheWay)}.`,
    'Commit, stash or move those files, then ship again.',
  );
}

/** Git would stop halfway, and leave cut-off files in the user's checkout. */
async function requireRoomFor(place: GitPlace, checkout: string, from: string, to: string): Promise<void> {
  if (freeBytes(checkout) > PLENTY_BYTES) return;
  const changes = await git(place, ['diff-tree', '-r', '--no-renames', '--diff-filter=d', from, to]);
  const input = changes.replace(/^(?:\S+ ){3}(\w+).*/gm, '$1');
  const sizes = await git(place, ['cat-file', '--batch-check=%(objectsize)'], { input });
  const bytes = sizes.split('\n').reduce((total, size) => total + (Number(size) || 0), 0);
  if (bytes < freeBytes(checkout)) return;
  throw new HandrailError(
    'blocked',
    `The disk that holds ${checkout} has no room for the change, which takes ${Math.ceil(bytes / 1e6)} MB.`,
    'Free some space there, then ship again.',
  );
}
