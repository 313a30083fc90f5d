import { readFileSync, realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { HandrailError } from '../../model/errors.ts';
import { declaresDependencies, holdsDependencies } from '../../model/scope.ts';
import type { Job } from '../runner/job.ts';
import { remove, unlockFolders } from '../state/files.ts';
import { copyIgnoredFiles } from './copy.ts';
import { editsIn, nestedRepositories } from './edits.ts';
import { askGit, entries, git } from './git.ts';
import { followBranch, mend, usesReftable } from './mend.ts';
import {
  heldBy,
  isIntact,
  lease,
  placeOf,
  pruneDeleted,
  repositoryPlace,
  saveWorktreeAside,
  scratchOf,
  type Worktree,
} from './pool.ts';
import { checkoutOf, isAncestor, tipOf } from './repository.ts';
import { pointGitFile } from './scratch-repository.ts';

/** The user's settings could leave files out of a clean worktree, or have git overlook changes to them. */
const WHOLE = ['core.sparseCheckout=false', 'core.ignoreStat=false'];

/** The worktree in which the job's agent works, on `branch`. Once it is made, nothing here touches its files. */
export async function agentWorktree(job: Job, branch: string, start: string): Promise<Worktree> {
  const held = await heldWorktree(job, branch, start);
  const worktree = held ?? (await lease(job, 'agent', start));
  if (worktree.readyFor === branch) return worktree;
  try {
    await reset(job, worktree, ['--no-track', '-b', branch, start], branch);
    return worktree;
  } catch (error) {
    if (!/branch named .* already exists/i.test(String(error))) throw error;
  }
  await pruneDeleted(job.repository);
  const tip = await tipOf(repositoryPlace(job), branch);
  const elsewhere = tip && (await checkoutOf(repositoryPlace(job), branch));
  if (elsewhere && elsewhere !== realpathSync(worktree.path)) {
    throw new HandrailError(
      'blocked',
      `${branch} is checked out in ${elsewhere}.`,
      'Switch to another branch there, then try again.',
    );
  }
  await reset(job, worktree, ['--no-track', '-B', branch, tip ?? start], branch);
  return worktree;
}

/** The worktree that the job has on `branch`, unless its files are gone. */
export async function heldWorktree(job: Job, branch: string, start: string): Promise<Worktree | undefined> {
  const worktree = heldBy(job, 'agent');
  if (worktree?.readyFor !== branch) return undefined;
  await mend(job, worktree, branch, start);
  return isIntact(worktree) ? worktree : undefined;
}

/** Takes the branch out of a worktree whose work is in git, so that the user can check it out. */
export async function detach(job: Job, worktree: Worktree): Promise<void> {
  const place = placeOf(job, worktree);
  worktree.leftAt = await git(place, ['rev-parse', 'HEAD']);
  await git(place, ['update-ref', '--no-deref', 'HEAD', worktree.leftAt]);
}

/** An agent or a person may have switched branches in the worktree. Whichever has the newer work counts. */
export async function returnToBranch(job: Job, worktree: Worktree, branch: string): Promise<void> {
  const ref = `refs/heads/${branch}`;
  const place = placeOf(job, worktree);
  const head = usesReftable(worktree)
    ? `ref: ${await askGit(place, ['symbolic-ref', '--quiet', 'HEAD'])}\n`
    : readFileSync(join(worktree.gitDir, 'HEAD'), 'utf8');
  if (head === `ref: ${ref}\n`) return followBranch(job, worktree, branch);
  if (!(await tipOf(place, branch))) await git(place, ['branch', branch, 'HEAD']);
  const hasNothingNew = (await isAncestor(place, 'HEAD', ref)) && (await editsIn(place, worktree)).length === 0;
  // With a message it is logged, which is how `followBranch` knows this from a move made elsewhere.
  await git(
    place,
    hasNothingNew ? ['checkout', '--quiet', branch, '--'] : ['symbolic-ref', '-m', 'return', 'HEAD', ref],
  );
}

/**
 * A worktree that holds exactly `commit`, and what the set-up command made if that still applies.
 * Asking again for the same `purpose` leaves it as it is, since a run may be live in it.
 */
export async function cleanWorktree(job: Job, commit: string, purpose: string): Promise<Worktree> {
  const worktree = await lease(job, 'clean', commit);
  if (worktree.readyFor === purpose) return worktree;
  if (!job.terms.config.worktree.setup || (await needsSetUp(job, worktree, commit))) {
    Object.assign(worktree, { made: [], setUp: undefined });
  }
  await reset(job, worktree, ['--detach', commit], purpose);
  return worktree;
}

export async function needsSetUp(job: Job, { setUp, use, made }: Worktree, commit: string): Promise<boolean> {
  const command = job.terms.config.worktree.setup;
  if (!command) return false;
  if (setUp?.command !== command) return true;
  if (setUp.commit === commit) return false;
  // Anything but dependencies may have been built from another commit's source, and would be checked in its place.
  if (use === 'clean' && !made.every(holdsDependencies)) return true;
  const changed = await git(repositoryPlace(job), ['diff-tree', '-r', '-z', '--name-only', setUp.commit, commit]);
  return entries(changed).some(declaresDependencies);
}

async function reset(job: Job, worktree: Worktree, target: string[], purpose: string): Promise<void> {
  await resetOnce(job, worktree, target, purpose).catch((error: unknown) => {
    if (!/Permission denied|EACCES/.test(String(error))) throw error;
    unlockFolders(worktree.path);
    return resetOnce(job, worktree, target, purpose);
  });
}

async function resetOnce(job: Job, worktree: Worktree, target: string[], purpose: string): Promise<void> {
  const isClean = worktree.use === 'clean';
  const place = { ...placeOf(job, worktree), settings: [...job.terms.gitSettings, ...(isClean ? WHOLE : [])] };
  const wasUsed = worktree.readyFor !== null;
  if (wasUsed) await forgetGitState(job, worktree);
  await git(place, ['checkout', '--quiet', '--force', ...target]);
  if (wasUsed) {
    const kept = worktree.made.map((path) => `--exclude=/${path.replace(/[\\*?[\] ]/g, '\\$&')}`);
    await git(place, ['clean', '--quiet', '-ffdx', ...kept]);
    // Neither command removes a .git inside a tracked folder.
    const planted = nestedRepositories(worktree.path, worktree.made);
    for (const folder of planted) remove(join(worktree.path, folder));
    if (planted.length > 0) await git(place, ['reset', '--quiet', '--hard']);
  }
  worktree.copied = [];
  copyIgnoredFiles(job, worktree);
  await saveWorktreeAside(
    Object.assign(worktree, { readyFor: purpose, indexStamp: isClean ? stampOfIndex(worktree) : undefined }),
  );
}

/** Undoes what a forced checkout would keep: a changed .git file, a rebase, and files marked to be left alone. */
async function forgetGitState(job: Job, worktree: Worktree): Promise<void> {
  const { gitDir } = worktree;
  pointGitFile(worktree);
  if (!worktree.setUp) remove(scratchOf(worktree));
  for (const name of ['rebase-merge', 'rebase-apply', 'sequencer', 'info/sparse-checkout']) remove(join(gitDir, name));
  if (worktree.indexStamp && worktree.indexStamp === stampOfIndex(worktree)) return;
  // Without its index, git must write every file again, so it is kept where it can be.
  if (/^[^HM]/m.test(await git(placeOf(job, worktree), ['ls-files', '-v']))) remove(join(gitDir, 'index'));
}

function stampOfIndex({ gitDir }: Worktree): string | undefined {
  const stat = statSync(join(gitDir, 'index'), { throwIfNoEntry: false });
  // Where times are whole seconds, a change could leave them the same.
  return stat && stat.ctimeMs % 1000 !== 0 ? `${stat.ino} ${stat.ctimeMs}` : undefined;
}
