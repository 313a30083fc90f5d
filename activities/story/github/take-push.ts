import { baseRefOf } from '../../../model/record.ts';
import type { Commit } from '../../../model/round.ts';
import { isWorkflow } from '../../../model/scope.ts';
import { currentRound } from '../../../model/status.ts';
import { fenced } from '../../../model/text.ts';
import { commitAll, commitTree } from '../../git/commit.ts';
import { entries, git } from '../../git/git.ts';
import { mergedTree } from '../../git/merge.ts';
import { placeOf, repositoryPlace, type Worktree } from '../../git/pool.ts';
import { fetchBranches, remoteTipOf } from '../../git/remote.ts';
import { isAncestor } from '../../git/repository.ts';
import { once } from '../../runner/job.ts';
import type { LiveStory } from '../live-story.ts';
import { connectionOf } from './connection.ts';

/** Moves the story's branch on top of what a person has pushed, with any work that was not pushed yet. */
export async function takeInPush(story: LiveStory, worktree: Worktree): Promise<void> {
  const { record } = story;
  const { remote, publication } = connectionOf(story);
  const place = placeOf(story, worktree);
  const {
    theirs,
    commit,
    conflicts = [],
  } = await once(story, story.runId('push'), async () => {
    // The base too, since they may have merged a newer one.
    await fetchBranches(remote, [record.base, record.branch]);
    await commitAll(story, worktree, { branch: record.branch, message: record.title });
    const ours = await git(place, ['rev-parse', 'HEAD']);
    const tip = await remoteTipOf(remote, record.branch);
    return { theirs: tip, ...(tip ? await joined(story, ours, tip, publication.pushed) : { commit: ours }) };
  });
  await git(place, ['reset', '--quiet', '--hard', commit]);

  publication.pushed = theirs;
  publication.peoplesHead = theirs ?? publication.peoplesHead;
  worktree.setUp = undefined;
  if (conflicts.length === 0) return;
  const merged = `A person has pushed to the branch, and Handrail has merged that into your worktree. These files conflict. Resolve them, keeping what the person meant:\n\n${fenced(conflicts.join('\n'))}`;
  Object.assign(currentRound(record), { conflicts, merged });
}

/** What the builder has changed, where part of the branch is a person's: all that differs from their work on today's base. */
export async function buildersChanges(story: LiveStory, peoplesHead: string, { head, fork }: Commit) {
  const place = repositoryPlace(story);
  const { tree, conflicts = [] } = await mergedTree(place, peoplesHead, fork);
  const changed = entries(await git(place, ['diff-tree', '-r', '-z', '--name-only', '--no-renames', tree, head]));
  // The builder is told to settle conflicts, but even that is no leave to write a workflow.
  return { paths: changed.filter((path) => !conflicts.includes(path) || isWorkflow(path)), since: `tree ${tree}` };
}

/** A commit that holds the work of both, and descends from theirs. `last` is where the remote branch was before. */
async function joined(
  story: LiveStory,
  ours: string,
  theirs: string,
  last: string | undefined,
): Promise<{ commit: string; conflicts?: string[] }> {
  const place = repositoryPlace(story);
  if (ours === last || (await isAncestor(place, ours, theirs))) return { commit: theirs };
  const keepsLast = (commit: string) => !last || isAncestor(place, last, commit);
  const [oursKeeps, theirsKeeps] = await Promise.all([keepsLast(ours), keepsLast(theirs)]);
  if (theirsKeeps && (await isAncestor(place, theirs, ours))) return { commit: ours };

  // After a rebase or an amend, each side counts for what it changed since the last push. What was dropped stays out.
  const sinceLast = async (commit: string) =>
    oursKeeps && theirsKeeps ? commit : git(place, ['commit-tree', '-m', 'Side', '-p', `${last}`, `${commit}^{tree}`]);
  const { tree, conflicts } = await mergedTree(place, await sinceLast(ours), await sinceLast(theirs));
  const ourParent = theirsKeeps ? ours : await git(place, ['merge-base', baseRefOf(story.record), ours]);
  const parents = (await isAncestor(place, ourParent, theirs)) ? [theirs] : [theirs, ourParent];
  return { commit: await commitTree(story, tree, parents, 'Take in what was pushed to the branch\n'), conflicts };
}
