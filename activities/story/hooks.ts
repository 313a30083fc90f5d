import { commitMessage, conventionalSubject } from '../../model/commit-rules.ts';
import { baseRefOf, type StoryRef } from '../../model/record.ts';
import { redact } from '../../model/secrets.ts';
import { currentRound } from '../../model/status.ts';
import { runHooks } from '../checks/hooks.ts';
import { stageAll } from '../git/commit.ts';
import { forkOf } from '../git/merge.ts';
import { placeOf } from '../git/pool.ts';
import { once } from '../runner/job.ts';
import { takeRoundStep } from './step.ts';
import { worktreeOf } from './worktree.ts';

/** The work is committed whatever the hooks say, and the commit step sends it back if they failed. */
export const hooks = (ref: StoryRef) =>
  takeRoundStep(ref, 'hooks', async (story) => {
    const { record } = story;
    const id = story.runId('hook');
    const worktree = await worktreeOf(story);
    const since = await once(story, id, async () => {
      await stageAll(story, worktree, record.branch);
      return forkOf(placeOf(story, worktree), worktree, baseRefOf(record));
    });
    const subject = conventionalSubject(record);
    const pending = { id, since, message: commitMessage(record), otherwise: commitMessage(record, subject) };
    const { failed, message, tookOther, mended } = await runHooks(story, worktree, pending);
    currentRound(record).hooks = {
      failed,
      mended,
      message: redact(message, story.terms.secrets),
      ...(tookOther && { subject }),
    };
    return { next: 'commit', result: failed ? `The ${failed.name} hook failed.` : 'The hooks passed.' };
  });
