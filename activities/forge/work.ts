import type { Agent } from '../../model/agent.ts';
import { conventional, hookSetback, secretSetback } from '../../model/commit-rules.ts';
import { isSlice } from '../../model/forge/state.ts';
import { hasHooks, judgesMessages } from '../../model/git-hooks.ts';
import { commitSubjectIn } from '../../model/reply.ts';
import type { Setback } from '../../model/round.ts';
import { redact } from '../../model/secrets.ts';
import { fenced, listed } from '../../model/text.ts';
import { runHooks } from '../checks/hooks.ts';
import { stageAll } from '../git/commit.ts';
import { once } from '../runner/job.ts';
import { commitWithoutSecrets } from '../story/safe-commit.ts';
import type { Leave } from '../tests/guard.ts';
import { guardedRun } from '../tests/guarded-run.ts';
import { branchFor, worktreeFor } from './slices.ts';
import type { Bench } from './stage.ts';

interface Turn {
  agent: Agent;
  role: 'test-author' | 'implementer';
  prompt: string;
  /** The type of its commit. */
  type: string;
  leave: Leave;
}

/** A fresh run in the item's worktree. What it had leave to change is committed, and the rest is put back. */
export async function work({ story, item, job, id }: Bench, { agent, role, prompt, type, leave }: Turn) {
  const { record, terms } = story;
  const branch = branchFor(story, item);
  const worktree = await worktreeFor(story, item);
  const runHooksOn = (reply: string) => {
    const subject =
      (judgesMessages(terms.hooks) && commitSubjectIn(reply)) || (isSlice(item) ? item.plan.name : record.title);
    const pending = { id: `${id}-hook`, since: 'HEAD', message: conventional(type, subject) };
    return once(job, pending.id, async () =>
      hasHooks(terms.hooks) && (await stageAll(job, worktree, branch)) ? runHooks(job, worktree, pending) : pending,
    );
  };
  const {
    failure,
    reply,
    refused,
    paths,
    extra: hooks,
  } = await guardedRun(job, {
    run: { id: `${id}-${role}`, agent, role, worktree, prompt },
    turn: `${item.key}-${item.steps}`,
    branch,
    head: item.head as string,
    leave: { ...leave, fileList: terms.story.files, conflicts: item.conflicts },
    afterwards: runHooksOn,
  });
  const { commit, leaks } = await commitWithoutSecrets(story, worktree, redact(hooks.message, terms.secrets), {
    branch,
  });
  if (leaks.length === 0) item.head = commit.head;
  if (failure) item.stuck = { cause: 'builder', summary: failure };

  const refusal: Setback = {
    cause: 'scope',
    summary: `the ${role} may not change ${listed(refused.map(({ path }) => path))}`,
    feedback: `These changes were refused and put back. The rest is kept.\n\n${fenced(
      refused
        .slice(0, 100)
        .map(({ path, why }) => `${path}: ${why}`)
        .join('\n'),
    )}`,
  };
  // A hook that runs the tests must fail on tests that are red by design.
  const hook = role === 'implementer' ? hookSetback(hooks) : undefined;
  const setback = leaks.length > 0 ? secretSetback(leaks) : refused.length > 0 ? refusal : hook;
  return { failure, setback, paths, reply };
}
