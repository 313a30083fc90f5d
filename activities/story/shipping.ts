// What shipping to a local branch and shipping through GitHub have in common.

import { describeFailures, judgeChecks } from '../../model/check.ts';
import { commitSubject, squashBody } from '../../model/commit-rules.ts';
import { HandrailError } from '../../model/errors.ts';
import type { Commit } from '../../model/round.ts';
import { listed, shortCommit } from '../../model/text.ts';
import { runChecks } from '../checks/run-checks.ts';
import { editsIn } from '../git/edits.ts';
import { git } from '../git/git.ts';
import { mergedTree } from '../git/merge.ts';
import { placeOf, repositoryPlace } from '../git/pool.ts';
import { isAncestor, tipOf } from '../git/repository.ts';
import type { LiveStory } from './live-story.ts';
import type { Outcome } from './step.ts';
import { worktreeIfAny } from './worktree.ts';

/** How often the base may move while the merged result is checked. */
export const MOST_ATTEMPTS = 3;

export interface Shipper {
  /** Merges a commit that a person has approved. What it throws brings the story back to the ship gate. */
  ship(story: LiveStory, commit: Commit): Promise<Outcome>;
  hasShipped(story: LiveStory): Promise<boolean>;
}

export function notShipped({ record }: LiveStory, why: string, next: Outcome['next']): Outcome {
  record.notShipped = `Not shipped. ${why}`;
  return { next, result: record.notShipped };
}

/** An outcome, if the branch or its worktree is no longer what was approved. */
export async function unlessChanged(story: LiveStory, { head }: Commit): Promise<Outcome | undefined> {
  const tip = await tipOf(repositoryPlace(story), story.record.branch);
  const hasChanged = (tip !== undefined && tip !== head) || (await hasEdits(story));
  const why = 'The work changed after it was checked, so the approval was void and the new work was judged afresh.';
  return hasChanged ? notShipped(story, why, { opening: 'mine' }) : undefined;
}

export async function hasEdits(story: LiveStory): Promise<boolean> {
  const worktree = await worktreeIfAny(story);
  return worktree !== undefined && (await editsIn(placeOf(story, worktree), worktree)).length > 0;
}

/** The tree that the commit makes of the base at `tip`, checked if it is new. Or an outcome, if the work must go round again. */
export async function tryOnBase(story: LiveStory, commit: Commit, tip: string): Promise<{ tree: string } | Outcome> {
  const { record } = story;
  const { base } = record;
  const place = repositoryPlace(story);
  if (tip === commit.fork) return { tree: commit.tree };
  if (!(await isAncestor(place, commit.fork, tip))) {
    const why = `${base} was rewritten, so the branch now brings in more than was shown. It was judged afresh.`;
    return notShipped(story, why, { opening: 'mine' });
  }

  const sendBack = (why: string, feedback?: string) =>
    notShipped(
      story,
      `${base} had moved, and ${why}. That was given to the builder, and what comes of it needs a new approval.`,
      {
        opening: 'base-moved',
        feedback,
      },
    );
  const { tree, conflicts } = await mergedTree(place, tip, commit.head);
  if (conflicts) return sendBack(`the work conflicted with it in ${listed(conflicts)}`);
  if (tree === commit.tree || tree === (await git(place, ['rev-parse', `${tip}^{tree}`]))) return { tree };

  const merged = await git(place, ['commit-tree', '-p', tip, tree], { input: squashMessage(story) });
  const passes = await runChecks(story, story.runId(`merged-${record.gates.length}-${shortCommit(tip)}`), merged, tip);
  const failed = judgeChecks(passes).filter(({ outcome }) => outcome === 'failed');
  const { summary, feedback } = describeFailures(passes, base);
  if (failed.some(({ failsOnBase }) => !failsOnBase)) return sendBack(`on the merged result ${summary}`, feedback);
  if (failed.length > 0)
    throw new HandrailError('blocked', `On the merged result ${summary}.`, `Mend ${base}, then ship again.`);
  return { tree };
}

export function squashMessage({ record }: LiveStory): string {
  return `${commitSubject(record)}\n\n${squashBody(record)}`;
}
