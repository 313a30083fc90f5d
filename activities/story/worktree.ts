import { commitMessage } from '../../model/commit-rules.ts';
import { baseRefOf } from '../../model/record.ts';
import { latestCommit } from '../../model/status.ts';
import { commitTree, stageAll } from '../git/commit.ts';
import { editsIn } from '../git/edits.ts';
import { git } from '../git/git.ts';
import { forkOf, headsOf } from '../git/merge.ts';
import { placeOf, saveWorktree, type Worktree } from '../git/pool.ts';
import { isAncestor } from '../git/repository.ts';
import { agentWorktree, heldWorktree } from '../git/worktree.ts';
import type { LiveStory } from './live-story.ts';

/** The builder's worktree, made again from the branch if it was deleted. */
export async function worktreeOf(story: LiveStory): Promise<Worktree> {
  const worktree = await agentWorktree(story, story.record.branch, lastKnownCommit(story));
  story.record.worktree = worktree.path;
  return worktree;
}

/** The builder's worktree, if it has one and its files are there. */
export const worktreeIfAny = (story: LiveStory) => heldWorktree(story, story.record.branch, lastKnownCommit(story));

export const lastKnownCommit = ({ record }: LiveStory) => latestCommit(record)?.head ?? record.baseCommit;

/** The files of the story's worktree, and the commit of the base that they are measured against. */
export async function workOf(story: LiveStory) {
  const worktree = await worktreeOf(story);
  const place = placeOf(story, worktree);
  await stageAll(story, worktree, story.record.branch);
  const [tree, fork] = await Promise.all([
    git(place, ['write-tree']),
    forkOf(place, worktree, baseRefOf(story.record)),
  ]);
  return { worktree, place, tree, fork };
}

/** Gives the worktree the files of `tree`, which was made on the base at `base`. The commit step judges them like any builder's. */
export async function replaceWork(
  story: LiveStory,
  { worktree, place, fork }: Awaited<ReturnType<typeof workOf>>,
  { tree, base }: { tree: string; base: string },
): Promise<void> {
  if (await isAncestor(place, base, fork)) {
    await git(place, ['read-tree', '-u', '--reset', tree]);
  } else {
    // Without a merge, what a newer base brought would pass for the story's change.
    const parents = (await git(place, ['rev-parse', ...headsOf(worktree), base])).split('\n');
    await git(place, [
      'reset',
      '--quiet',
      '--hard',
      await commitTree(story, tree, parents, `${commitMessage(story.record)}\n`),
    ]);
  }
  // These were ignored until a moment ago, and are no part of the work.
  const exposed = (await editsIn(place, worktree)).flatMap(({ path, state }) => (state === 'untracked' ? path : []));
  if (exposed.length > 0) saveWorktree(Object.assign(worktree, { copied: [...worktree.copied, ...exposed] }));
}
