import { Held } from '../../model/hold.ts';
import type { AgentRun } from '../agents/launch.ts';
import { runAgent } from '../agents/run-agent.ts';
import { setUpIfNeeded } from '../checks/set-up.ts';
import { isIntact } from '../git/pool.ts';
import { forget, type Job } from '../runner/job.ts';
import { type Leave, noteBefore, vet } from './guard.ts';

interface Guarded<Extra> {
  run: AgentRun;
  /** Names the turn. It stays the same when a run is cut short and made again. */
  turn: string;
  branch: string;
  head: string;
  leave: Leave;
  /** Whatever else may change files, such as commit hooks. It is vetted with the run. */
  afterwards(reply: string): Promise<Extra>;
}

/** Runs an agent, and puts back what it had no leave to change. The rest is left staged. */
export async function guardedRun<Extra>(job: Job, { run, turn, branch, head, leave, afterwards }: Guarded<Extra>) {
  const { id, worktree } = run;
  // The checks say so if set-up is broken, and it may be this agent's to mend.
  await setUpIfNeeded(job, worktree, head, `${id}-set-up`);
  const before = await noteBefore(job, worktree, branch, `${turn}-before`);
  const { failure, transcript } = await runAgent(job, run).catch(async (error: unknown) => {
    // A person may edit the files during the wait, and that must not pass for the agent's doing.
    if (error instanceof Held && !job.signal.aborted) {
      if (isIntact(worktree)) await vet(job, worktree, branch, `${id}-held`, before, leave);
      for (const name of [`${turn}-before`, `${id}-held`]) forget(job, name);
    }
    throw error;
  });
  const extra = await afterwards(transcript.reply);
  return {
    ...(await vet(job, worktree, branch, `${id}-vetted`, before, leave)),
    failure,
    reply: transcript.reply,
    scripts: before.scripts,
    extra,
  };
}
