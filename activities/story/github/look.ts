import { messageOf } from '../../../model/errors.ts';
import { reopened } from '../../../model/github/ci.ts';
import { overtakesGate } from '../../../model/github/turn.ts';
import type { Gate, StoryRef } from '../../../model/record.ts';
import { currentRound, openGate } from '../../../model/status.ts';
import { readSnapshot } from '../../github/snapshots.ts';
import { KeeperLost } from '../../runner/keeper-client.ts';
import { overtakenByChat } from '../chat.ts';
import { overtakenByOpinion } from '../gated/opinion.ts';
import { writeLedger } from '../ledger.ts';
import type { LiveStory } from '../live-story.ts';
import { page } from '../page.ts';
import { hasEdits } from '../shipping.ts';
import { type Outcome, takeStep } from '../step.ts';
import { connectionOf } from './connection.ts';
import { endWith, readNews } from './news.ts';

/** While a story waits at a gate, sees whether something on GitHub or in its chat has overtaken the question. */
export const look = (ref: StoryRef) =>
  takeStep(ref, 'decide', async (story) => {
    const { record } = story;
    const gate = openGate(record);
    const stay: Outcome = { next: 'decide', result: 'Nothing has changed.' };
    if (gate?.timeout && !gate.timeout.hasPassed && Date.parse(gate.timeout.at) <= Date.now()) {
      gate.timeout.hasPassed = true;
      page(story, record, `gate ${record.gates.length} timed out`);
      stay.result = 'The gate has timed out, and holds.';
    }
    const newer = overtakenByChat(story) ?? overtakenByOpinion(story);
    if (!gate || !(newer || record.github?.pr)) return stay;
    // A gate must stay open to a person whatever GitHub does. The watcher will call again.
    const outcome =
      newer ??
      (await overtaking(story, gate).catch((error: unknown) => {
        if (error instanceof KeeperLost) throw error;
        console.error(`Could not look at the pull request of ${record.story}: ${messageOf(error)}`);
      }));
    if (!outcome) return stay;
    gate.overtaken = outcome.result;
    record.notShipped = undefined;
    story.show('starting');
    setImmediate(() => writeLedger(record));
    return outcome;
  });

async function overtaking(story: LiveStory, gate: Gate): Promise<Outcome | undefined> {
  const { github, pr } = connectionOf(story);
  // A new round would commit what a person is still editing, or set the builder on it.
  if (await hasEdits(story)) return endWith(story, await readSnapshot(github, pr.id));
  const news = await readNews(story);
  if ('next' in news) return news;
  const { snapshot, verdict } = news;
  if (overtakesGate(gate, currentRound(story.record), verdict))
    return backToCi(
      story,
      `CI has ${verdict.state === 'failed' || verdict.state === 'passed' ? verdict.state : 'changed'} since.`,
    );
  pr.seen = snapshot.fingerprint;
  return undefined;
}

/** Voids the round's result from CI, which is then read afresh. */
export function backToCi({ record }: LiveStory, result: string): Outcome {
  const round = currentRound(record);
  Object.assign(round, { ci: round.ci && reopened(round.ci), setback: undefined });
  return { next: 'ci', result };
}
