import { basename } from 'node:path';
import { towardCommit } from '../../model/commit-rules.ts';
import { lacksPlan } from '../../model/gated/chain.ts';
import { obstacleIn } from '../../model/obstacle.ts';
import type { StoryRef } from '../../model/record.ts';
import { runsBuilder } from '../../model/rules.ts';
import { currentRound, latestCommit } from '../../model/status.ts';
import { shortCommit } from '../../model/text.ts';
import { missingProgram } from '../checks/programs.ts';
import { runSetUp } from '../checks/set-up.ts';
import { copyIgnoredFiles } from '../git/copy.ts';
import { saveWorktree } from '../git/pool.ts';
import { fetchBranches } from '../git/remote.ts';
import { needsSetUp, returnToBranch } from '../git/worktree.ts';
import { catchUpWithBase } from './catch-up.ts';
import { awaitSubmission } from './chat.ts';
import { leaveCloud } from './cloud/leave.ts';
import { awaitDependencies } from './dependencies.ts';
import { endIfTaken } from './github/claim.ts';
import { connectionOf } from './github/connection.ts';
import { takeInPush } from './github/take-push.ts';
import type { LiveStory } from './live-story.ts';
import { type Outcome, setBack, takeRoundStep } from './step.ts';
import { lastKnownCommit, replaceWork, workOf, worktreeOf } from './worktree.ts';

export const openRound = (ref: StoryRef) =>
  takeRoundStep(ref, 'open', async (story) => {
    const { record } = story;
    const round = currentRound(record);
    story.show('starting');
    await awaitDependencies(story);
    if (round.opening === 'mine') await leaveCloud(story);
    if (lacksPlan(record)) return openPlanning(story);
    await awaitSubmission(story);
    // Its stories move its branch, which must not be checked out meanwhile.
    if (record.epic && !record.epic.isAssembled)
      return { next: record.epic.needs ? 'lead' : 'stories', result: 'It is an epic.' };
    const worktree = await worktreeOf(story);
    const result = `${record.branch} is at ${shortCommit(lastKnownCommit(story))} in ${worktree.path}`;
    if (round.opening !== 'brief' && round.opening !== 'follow-up') {
      const taken = record.github && (await endIfTaken(story));
      if (taken) return taken;
      await returnToBranch(story, worktree, record.branch);
      copyIgnoredFiles(story, worktree);
      if (round.opening === 'pushed') await takeInPush(story, worktree);
      else if (!round.submission) await catchUpWithBase(story, worktree);
      saveWorktree(worktree);
      // A person's push may have brought conflicts for the builder.
      await awaitSubmission(story);
    }
    if (round.submission)
      await replaceWork(story, await workOf(story), { ...round.submission, tree: round.submission.merged });
    // A person's commits are already made, so the hooks have no say in them.
    if (round.opening === 'pushed' && !runsBuilder(round)) return { next: 'commit', result };
    if (!runsBuilder(round)) return { next: towardCommit(story.terms), result };
    // In a chat's story, only the commit hooks use this worktree's dependencies.
    if (record.mode === 'chat' && towardCommit(story.terms) === 'commit') return { next: 'build', result };
    if (record.forge) return { next: 'forge', result };
    return { next: (await needsSetUp(story, worktree, lastKnownCommit(story))) ? 'set-up' : 'build', result };
  });

export const setUp = (ref: StoryRef) =>
  takeRoundStep(ref, 'set-up', async (story) => {
    const { record, terms } = story;
    story.show('set-up', terms.config.worktree.setup);
    const worktree = await worktreeOf(story);
    // A worktree that was made again must not take the result of the one before.
    const id = story.runId(`set-up-${basename(worktree.path).slice(-8)}`);
    const run = await runSetUp(story, worktree, lastKnownCommit(story), id);
    const { failure } = run;
    // Once the builder has worked here, a broken set-up may be its own to mend.
    if (record.runs.some((run) => run.agent?.role === 'builder') || latestCommit(record)) {
      return {
        next: 'build',
        result: failure ? `Set-up failed (${failure}). The builder goes on without it.` : 'Set up.',
      };
    }

    const missing = failure ? undefined : missingProgram(terms.config.checks, terms.env.PATH);
    if (failure || missing) {
      saveWorktree(Object.assign(worktree, { setUp: undefined }));
      const problem = missing ? `The check ${missing.problem}` : obstacleIn(run);
      return setBack(story, { cause: 'error', summary: `No agent has run. ${problem}` });
    }
    return { next: 'build', result: 'Set up.' };
  });

/** The decisions are read from the base, where a person may just have changed them. */
async function openPlanning(story: LiveStory): Promise<Outcome> {
  const { github, base, rounds } = story.record;
  if (github && rounds.length > 1) await fetchBranches(connectionOf(story).remote, [base]);
  return { next: 'plan', result: 'It needs an approved plan first.' };
}
