import { posix } from 'node:path';
import { type CheckRun, SET_UP, withFailedTests } from '../../model/check.ts';
import { sha256 } from '../../model/digest.ts';
import { obstacleIn } from '../../model/obstacle.ts';
import type { StoryRef } from '../../model/record.ts';
import { fingerprintOf } from '../../model/repair/failure.ts';
import { describeReceipt, type Failure, type Repair, resultOf } from '../../model/repair/receipts.ts';
import type { Commit } from '../../model/round.ts';
import { matcher } from '../../model/scope.ts';
import { latestCommit } from '../../model/status.ts';
import { listed, oneLine } from '../../model/text.ts';
import { outputOf } from '../checks/results.ts';
import { runChecksOnce } from '../checks/run-checks.ts';
import { entries, git } from '../git/git.ts';
import { repositoryPlace } from '../git/pool.ts';
import { addedLines, changesBetween } from '../git/trees.ts';
import { writeLedger } from '../story/ledger.ts';
import type { LiveStory } from '../story/live-story.ts';
import { kindsFor } from '../tests/guard.ts';
import { doubtsOfGreen } from '../tests/prove.ts';
import { ended, takeRepairStep } from './step.ts';

/** Runs the check on the snapshot, or on the latest attempt, and writes that attempt's receipt. */
export const probe = (ref: StoryRef) =>
  takeRepairStep(ref, 'probe', async (story, repair) => {
    const { unchecked, receipts } = repair;
    if (unchecked) {
      const { leak, ...change } = unchecked;
      const failure = leak ? refusal([leak]) : await judgeAttempt(story, repair);
      const receipt = { attempt: receipts.length + 1, failure, change };
      receipts.push(receipt);
      repair.unchecked = undefined;
      story.tell(describeReceipt(receipt));
      setImmediate(() => writeLedger(story.record));
    } else {
      const run = await runCheck(story, 0, repair.snapshot);
      const obstacle = obstacleIn(run);
      if (obstacle) return ended(repair, { outcome: 'failed', reason: `No agent has run. ${obstacle}` });
      repair.first = failureOf(story, run) ?? undefined;
      if (repair.first) story.tell(`the check fails (${run.failure})`);
    }
    const result = resultOf(repair);
    return result ? ended(repair, result) : { next: 'mend', result: 'The check still fails.' };
  });

async function runCheck(story: LiveStory, attempt: number, commit: string): Promise<CheckRun> {
  return (await runChecksOnce(story, `${attempt}-check`, commit, { withResults: true })).at(-1) as CheckRun;
}

function failureOf(story: LiveStory, run: CheckRun): Failure | null {
  if (!run.failure) return null;
  const failed = (run.tests ?? []).flatMap(({ name, outcome }) =>
    outcome === 'failed' ? `"${oneLine(name, 80)}"` : [],
  );
  const summary =
    run.name === SET_UP
      ? `set-up failed (${run.failure})`
      : `${run.failure}${failed.length > 0 ? `, in ${listed(failed, 3)}` : ''}`;
  return { summary, fingerprint: fingerprintOf(outputOf(story, run)), tail: withFailedTests(run) };
}

function refusal(faults: string[]): Failure {
  return {
    summary: `not accepted: ${listed(faults, 2)}`,
    fingerprint: sha256(faults.join()).slice(0, 16),
    tail: faults.slice(0, 30).join('\n'),
  };
}

async function judgeAttempt(story: LiveStory, repair: Repair): Promise<Failure | null> {
  const attempt = repair.receipts.length + 1;
  const { head } = latestCommit(story.record) as Commit;
  const run = await runCheck(story, attempt, head);
  if (run.failure) return failureOf(story, run);

  const place = repositoryPlace(story);
  const first = await runCheck(story, 0, repair.snapshot);
  const scripts = repair.scripts ?? [];
  const kindOf = kindsFor(story.terms.config, scripts);
  const isAllowed = matcher([...repair.allow, ...story.terms.config.tests.allow]);
  const output = outputOf(story, first);
  const tests = entries(await git(place, ['ls-tree', '-r', '-z', '--name-only', head])).filter(
    (path) => kindOf(path) === 'test',
  );
  const named = tests.filter((path) => output.includes(posix.basename(path)));
  const lines = await addedLines(place, [repair.snapshot], head);
  // With leave to change tests, it may also rename or drop some.
  const mayDropTests = (await changesBetween(place, repair.snapshot, head)).some(
    ({ now }) => kindOf(now.path) !== 'code',
  );
  const doubts = await doubtsOfGreen(story, {
    id: `${attempt}`,
    commit: head,
    untouched: mayDropTests ? undefined : repair.snapshot,
    runs: [run],
    expected: { earlier: mayDropTests ? [] : (first.tests ?? []), planned: [] },
    testFiles: [...scripts, ...(named.length > 0 ? named : tests)],
    lines: lines.filter(({ path }) => kindOf(path) === 'code' && !isAllowed(path)),
  });
  return doubts.length > 0 ? refusal(doubts) : null;
}
