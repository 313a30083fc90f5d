import { conventional } from '../../model/commit-rules.ts';
import { type Item, isSlice, type Slice, sliceBranch } from '../../model/forge/state.ts';
import type { Terms } from '../../model/terms.ts';
import { commitAll } from '../git/commit.ts';
import { git } from '../git/git.ts';
import { mergedTree, mergeIntoWorktree } from '../git/merge.ts';
import { heldBy, isIntact, placeOf, release, type Worktree } from '../git/pool.ts';
import { agentWorktree, detach } from '../git/worktree.ts';
import type { Job } from '../runner/job.ts';
import type { LiveStory } from '../story/live-story.ts';
import { commitUnfinished } from '../story/safe-commit.ts';
import { worktreeOf } from '../story/worktree.ts';

/** A slice shares its story's runs, budget and stop, and has worktrees of its own. */
export function jobFor(story: LiveStory, item: Item): Job<Terms> {
  if (!isSlice(item)) return story;
  const { name } = item.plan;
  return {
    name: `${story.name}/${item.key}`,
    story: story.story,
    repository: story.repository,
    folder: story.folder,
    terms: story.terms,
    priority: story.priority,
    signal: story.signal,
    interruptions: story.interruptions,
    get billedUsd() {
      return story.billedUsd;
    },
    show: (stage, action) => story.show(stage, [name, action].filter(Boolean).join(': ')),
    noteRun: (entry) => story.noteRun({ ...entry, label: `${name}: ${entry.label}` }),
  };
}

export function branchFor({ record }: LiveStory, item: Item): string {
  return isSlice(item) ? sliceBranch(record.branch, item) : record.branch;
}

export async function worktreeFor(story: LiveStory, item: Item): Promise<Worktree> {
  if (!isSlice(item)) return worktreeOf(story);
  const worktree = await agentWorktree(jobFor(story, item), branchFor(story, item), item.head as string);
  item.worktree = worktree.path;
  return worktree;
}

/** Merges the story's branch into a stuck slice, since what a person has committed may be its fix. */
export async function catchUpSlice(story: LiveStory, slice: Slice, tip: string): Promise<void> {
  // After an error, its files may hold a run's changes that are not vetted yet.
  if (!slice.stuck || slice.stuck.cause === 'error' || slice.since === tip) return;
  const worktree = await worktreeFor(story, slice);
  const place = { ...placeOf(story, worktree), gitDir: worktree.gitDir };
  const commit = (what: string) =>
    commitAll(story, worktree, { branch: branchFor(story, slice), message: conventional('chore', what) });
  await commit(`keep the edits to ${slice.plan.name}`);
  if ((await mergedTree(place, 'HEAD', tip)).conflicts) return;
  await mergeIntoWorktree(place, tip);
  await commit(`merge ${story.record.branch}`);
  Object.assign(slice, { since: tip, head: await git(place, ['rev-parse', 'HEAD']) });
}

/** Gives up a slice's worktrees. Unless it is merged, its work stays on its branch. */
export async function leaveSlice(story: LiveStory, slice: Slice, isMerged: boolean): Promise<void> {
  const job = jobFor(story, slice);
  const branch = branchFor(story, slice);
  const worktree = heldBy(job, 'agent');
  if (worktree?.readyFor === branch && isIntact(worktree)) {
    if (!isMerged) await commitUnfinished(story, worktree, branch);
    await detach(job, worktree);
  }
  release(job, 'agent', isMerged ? 'free' : 'retired');
  release(job, 'clean');
}

export async function leaveSlices(story: LiveStory): Promise<void> {
  for (const slice of story.record.forge?.slices ?? []) await leaveSlice(story, slice, slice.at === 'done');
}
