import { EXIT } from '../../model/errors.ts';
import { loopComment } from '../../model/github/posts.ts';
import { type Action, mayTake } from '../../model/loops/actions.ts';
import { describeActions, isWanted } from '../../model/loops/run.ts';
import type { GitHubTerms } from '../../model/terms.ts';
import { gitHub } from '../github/client.ts';
import { openIssue, putLabel } from '../github/intake.ts';
import { putComment } from '../github/issues.ts';
import { persistently } from '../github/persistently.ts';
import { requireNotHalted } from '../limits/halt.ts';
import { propose } from '../project/propose.ts';
import { report } from './report.ts';
import { readApplied, writeRun } from './state.ts';
import { loopStep, resultOfError, type Turn } from './step.ts';

/** Each action looks before it acts, and one that waiting would cure is waited for, since its reply has been paid for. */
export const carryOut = loopStep('carryOut', async (turn) => {
  const { ref, applied, run } = turn;
  for (const [index, action] of run.actions.entries()) {
    if (action.result) continue;
    let tries = 0;
    const error = await persistently(ref.loop, async () => {
      if (tries++ > 0) requireNotHalted();
      const now = readApplied(ref);
      const isAllowed = now && isWanted(now, run) && mayTake(now.loop, action.type);
      action.result = isAllowed
        ? await act(turn, action, index)
        : `withheld a ${action.type}, since the loop has been changed or paused`;
    });
    if (error) run.trouble = resultOfError(error, applied);
    writeRun(ref, run);
  }
  return run.trouble ?? { outcome: 'done', exit: EXIT.done, reason: describeActions(run) };
});

async function act(turn: Turn, action: Action, index: number): Promise<string> {
  const { loop, terms, repository } = turn.applied;
  const access = terms.github as GitHubTerms;
  switch (action.type) {
    case 'label':
      return (await putLabel(gitHub(access), action.issue, action.label, loop.labels))
        ? `labelled #${action.issue} ${action.label}`
        : `left #${action.issue} as someone else had`;
    case 'comment':
      if (!(await openIssue(gitHub(access), action.issue)))
        return `left #${action.issue}, which is no longer open here`;
      await putComment(gitHub(access), {
        issue: action.issue,
        login: access.login,
        body: loopComment(loop.name, action.text),
      });
      return `commented on #${action.issue}`;
    case 'propose': {
      const { story, isNew } = propose(repository, { ...action, body: action.text }, `the loop ${loop.name}`);
      return isNew ? `proposed ${story}` : `${story} was proposed before`;
    }
    case 'report':
      // A schedule's latest report stands for all before it. One about an event or an issue does not.
      report(turn, {
        id: turn.run.event || loop.command[0] === 'triage' ? `${turn.run.key}-${index}` : 'latest',
        text: action.text,
      });
      return 'reported';
  }
}
