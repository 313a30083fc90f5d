import { patchOf } from '../../activities/git/diff.ts';
import { reread } from '../../activities/state/records.ts';
import { HandrailError, messageOf } from '../../model/errors.ts';
import { awaitedStage } from '../../model/gated/chain.ts';
import { DIFF_LIMIT } from '../../model/prompts/review.ts';
import { isAway, refOf, type StoryRecord } from '../../model/record.ts';
import type { Commit } from '../../model/round.ts';
import { approvalMeans } from '../../model/rules.ts';
import { currentRound, isAtRest, latestCommit, openGate } from '../../model/status.ts';
import { askWorker } from '../../workers/request-client.ts';
import cancel from '../commands/cancel.ts';
import { type Choice, decide, requireGate } from '../decision.ts';
import { follow } from '../follow.ts';
import { say, show } from '../output.ts';
import { confirm } from '../people.ts';
import { askFor, pick } from '../questions.ts';
import { about, askHome } from '../team/ask.ts';
import { awayRecord, hearTeam } from '../team/view.ts';
import { paintedPatch } from '../views/diff.ts';
import { report } from '../views/report.ts';
import { approval, rejection, retrial } from './choices.ts';
import { askOpinion } from './opinion.ts';
import { superseding } from './supersede.ts';

type Action = { label: string; value: (() => Promise<unknown>) | undefined };

/** Follows a story and puts each of its gates to the person, until it ends, is held or is left waiting. */
export async function attend(first: StoryRecord): Promise<StoryRecord> {
  if (!isAtRest(first)) await askWorker('build', { handOffs: [], attach: [refOf(first)] }, say);
  for (let record = first; ; record = reread(record)) {
    [record = first] = await follow([record]);
    if (!openGate(record) || (await attendGate(record)) !== 'moved') return reread(record);
  }
}

/** Shows the open gate, and does what the person chooses. */
export async function attendGate(record: StoryRecord): Promise<'moved' | 'left' | 'quit'> {
  show(`\n${report(record)}\n`);
  const now = () => (record.home ? (awayRecord(record.repository, record.story) ?? record) : reread(record));
  while (now().gates.length === record.gates.length && openGate(now())) {
    const question = `${record.story} waits at the ${requireGate(record).kind} gate.`;
    const act = await pick<Action['value'] | 'quit'>(question, actionsAt(record), 'quit');
    if (!act || act === 'quit') return act ?? 'left';
    await act().catch(async (error: unknown) => {
      if (!(error instanceof HandrailError)) throw error;
      say(messageOf(error));
      if (record.home) await hearTeam(record.repository);
    });
  }
  return 'moved';
}

function actionsAt(record: StoryRecord): Action[] {
  const gate = requireGate(record);
  const round = currentRound(record);
  const means = approvalMeans(gate, round);
  const commit = gate.kind === 'plan' ? undefined : latestCommit(record);
  const isRed = awaitedStage(round)?.stage.reading?.signal === 'red';
  // The decision is bound to the record that was shown, and not to the story as it may be by then.
  const choose = (choice: Choice) => decide(record, { ...choice, isShown: true, detach: gate.kind !== 'ship' });
  const withNote = async (question: string) => {
    const note = await askFor(question).catch(() => '');
    return note
      ? choose({ ...(await rejection(record, note)), yes: true })
      : say('It needs a note, so nothing was sent.');
  };
  const actions: (Action | false | undefined)[] = [
    { label: 'Leave it waiting', value: undefined },
    means !== 'supersede' &&
      means !== 'retry' && {
        label: means === 'ship' ? 'Ship' : 'Approve',
        value: async () => choose(await approval(record)),
      },
    isRed && !record.home && { label: 'Supersede that decision', value: async () => choose(await superseding(record)) },
    commit && { label: 'Read the diff', value: () => showDiff(record, commit) },
    gate.kind === 'push' && !record.home && { label: 'Ask for a second opinion', value: () => askOpinion(record) },
    gate.kind !== 'question' && { label: 'Reject, with a note', value: () => withNote('What should change?') },
    (gate.kind === 'stuck' || gate.kind === 'question' || means === 'supersede') && {
      label: gate.kind === 'question' ? 'Answer' : 'Retry',
      value: async () =>
        choose(await retrial(record, { note: (await askFor('A note, or Enter for none:')) || undefined })),
    },
    {
      label: 'Cancel the story',
      value: async () => (await confirm(`Cancel ${record.story}?`)) && cancel(record.story),
    },
  ];
  return actions.filter((action) => typeof action === 'object');
}

async function showDiff(record: StoryRecord, commit: Commit): Promise<void> {
  const { text, whole } = isAway(record)
    ? await askHome(record.home, 'diff', { ...about(record), head: commit.head })
    : await patchOf({ gitDir: record.repository.gitDir }, commit, DIFF_LIMIT);
  process.stderr.write(
    `${paintedPatch(text)}\n${whole ? '' : `… for the rest: git diff ${commit.fork} ${commit.head}\n`}\n`,
  );
}
