import { messageOf } from '../../model/errors.ts';
import type { StoryRef } from '../../model/record.ts';
import { latestCommit } from '../../model/status.ts';
import { leaveSlices } from '../forge/slices.ts';
import { git } from '../git/git.ts';
import { pruneDeleted, release, repositoryPlace } from '../git/pool.ts';
import { tipOf } from '../git/repository.ts';
import { detach } from '../git/worktree.ts';
import { heartbeating } from '../heartbeat.ts';
import { runFolder } from '../runner/job.ts';
import { KeeperLost, stopCommands } from '../runner/keeper-client.ts';
import { stopRun as stop, unfinishedRuns } from '../runner/run.ts';
import { isMissing } from '../state/places.ts';
import { leaveCloud } from './cloud/leave.ts';
import { exclusively } from './exclusive.ts';
import { wrapUp } from './github/wrap-up.ts';
import { writeLedger } from './ledger.ts';
import type { LiveStory } from './live-story.ts';
import { commitUnfinished } from './safe-commit.ts';
import { shipperOf } from './ship.ts';
import { logged, storyFor, takeStep } from './step.ts';
import { worktreeIfAny } from './worktree.ts';

async function stopRuns(story: LiveStory): Promise<void> {
  // First, since a cloud's program may be the only way to its task.
  await leaveCloud(story);
  await Promise.all(unfinishedRuns(runFolder(story.folder)).map(stop));
}

/** Ends the story's live runs, and lets no other start. It needs no server. */
export async function stopStory(story: LiveStory): Promise<void> {
  story.stop();
  await stopCommands(story.folder);
  await exclusively(story.ref, () => stopRuns(story));
}

export async function stopRun(ref: StoryRef): Promise<string> {
  const story = storyFor(ref);
  if (!story) return 'This hand-off has ended.';
  await logged(story, 'stop', () => heartbeating(stopStory(story)));
  return 'No run is live.';
}

export const close = (ref: StoryRef) =>
  takeStep(ref, 'close', async (story) => {
    const { record } = story;
    await stopRuns(story);
    // Another repository may have taken its folder, and git must not touch that.
    const isThere = !isMissing(story.repository);
    const shipped = !record.stopping || (isThere && (await shipperOf(story).hasShipped(story).catch(unlessKeeperLost)));
    // If the work cannot be put in git, the worktree is kept, and `status` goes on showing where it is.
    if (isThere && (await leaveWorktree(story, shipped).catch(unlessKeeperLost))) record.worktree = null;
    if (isThere) await leaveSlices(story).catch(unlessKeeperLost);
    release(story, 'clean');
    const kind = !shipped ? 'cancelled' : record.repair ? 'finished' : 'shipped';
    const ending = { kind, at: new Date().toISOString() } as const;
    await Promise.all([writeLedger({ ...record, ending }), isThere && wrapUp(story, { ...record, ending })]);
    record.ending = ending;
    return { next: 'close', result: ending.kind };
  });

/** Says whether all the work is on the branch. */
async function leaveWorktree(story: LiveStory, shipped: boolean): Promise<boolean> {
  const { branch } = story.record;
  const worktree = await worktreeIfAny(story);
  let isAllKept = true;
  if (worktree) {
    // After a plain ship, an edit of the last moments stays in the worktree, which is then neither lent nor removed.
    if (story.record.stopping) isAllKept = await commitUnfinished(story, worktree, branch);
    await detach(story, worktree);
  } else {
    await pruneDeleted(story.repository);
  }
  const head = latestCommit(story.record)?.head;
  const place = repositoryPlace(story);
  if (head && !shipped && !(await tipOf(place, branch))) await git(place, ['branch', branch, head]);
  release(story, 'agent', story.record.stopping ? 'retired' : 'free');
  return isAllKept;
}

function unlessKeeperLost(error: unknown): false {
  if (error instanceof KeeperLost) throw error;
  console.error(messageOf(error));
  return false;
}
