import { EventEmitter } from 'node:events';
import { Context } from '@temporalio/activity';
import { HandrailError, messageOf } from '../../model/errors.ts';
import { Held, holdAfter, isShort, stillHolds } from '../../model/hold.ts';
import { positionOf } from '../../model/position.ts';
import { type Move, type StoryRecord, type StoryRef, storyWorkflowOf, workflowIdOf } from '../../model/record.ts';
import type { Setback } from '../../model/round.ts';
import { afterSetback } from '../../model/rules.ts';
import { redact } from '../../model/secrets.ts';
import { currentRound } from '../../model/status.ts';
import { GOES_ON, type Position, type Step } from '../../model/steps.ts';
import { clip, inert } from '../../model/text.ts';
import { release } from '../git/pool.ts';
import { requireStorage, storageHold } from '../git/storage.ts';
import { heartbeating } from '../heartbeat.ts';
import { haltedSince } from '../limits/halt.ts';
import { KeeperLost } from '../runner/keeper-client.ts';
import { ifPossible } from '../state/cache.ts';
import { isId } from '../state/records.ts';
import { exclusively } from './exclusive.ts';
import { beginOrJoin } from './lasting.ts';
import { writeLedger } from './ledger.ts';
import { LiveStory } from './live-story.ts';
import { withBaseBlamed, withStorageBlamed } from './mishap.ts';
import { page } from './page.ts';

export type Outcome = { next: Move; result: string } & Pick<StoryRecord, 'awaiting'>;
type Work = (story: LiveStory) => Promise<Outcome>;

const ENDED: Position = { result: 'This hand-off has ended.', next: 'close', label: 'Finished', hasEnded: true };

/** The story that an activity's argument names, if the workflow that asks is that story's own. */
export function storyFor(ref: StoryRef): LiveStory | undefined {
  if (!isId(ref?.repository) || !isId(ref.story)) return undefined;
  return storyWorkflowOf(Context.current().info.workflowExecution?.workflowId ?? '') === workflowIdOf(ref)
    ? LiveStory.find(ref)
    : undefined;
}

/**
 * Does a step if the story's record says that it is due, and tells the workflow what is due after it.
 * So an attempt that is late, repeated, out of order or forged does nothing.
 */
export async function takeStep(ref: StoryRef, step: Step, work: Work): Promise<Position | typeof GOES_ON> {
  const story = storyFor(ref);
  if (!story) return ENDED;
  const { record } = story;
  const isDone = await heartbeating(
    beginOrJoin(story, () =>
      exclusively(ref, async () => {
        const isHeld = record.hold && stillHolds(record.hold, Date.now());
        if (record.due === step && !record.ending && !isHeld) await logged(story, step, () => attempt(story, work));
      }),
    ),
  );
  if (!isDone) return GOES_ON;
  return record.ending ? { ...ENDED, result: record.latest } : positionOf(record, Date.now());
}

type Taken = { story: string; step: string };
export const steps = new EventEmitter<{ begins: [Taken]; ends: [Taken & { ms: number }] }>();

/** Tells the worker's log and metrics what it is in the middle of. */
export async function logged<Value>(
  { story }: { story: string },
  step: string,
  work: () => Promise<Value>,
): Promise<Value> {
  const began = performance.now();
  steps.emit('begins', { story, step });
  return work().finally(() => steps.emit('ends', { story, step, ms: Math.round(performance.now() - began) }));
}

async function attempt(story: LiveStory, work: Work): Promise<void> {
  const { record } = story;
  const earlier = record.hold;
  record.hold = undefined;
  try {
    // A decision comes only once, and cancelling must work wherever it can.
    if (record.due !== 'decide' && !record.stopping) requireStorage(story.repository);
    // A command that was just run in the repository's new place must not read that it still waits.
    if (earlier?.kind === 'storage') ifPossible(() => story.save());
    const { next, result, awaiting } = await work(story);
    record.awaiting = awaiting;
    if (next !== 'review' && !record.stopping && !record.ending) release(story, 'clean');
    await story.moveTo(next, result);
  } catch (error) {
    if (!(error instanceof Held)) throw error;
    if (record.stopping) return;
    if (error.afterwards === 'run again') story.noteInterruption(error.hold.kind);
    // `resume` has come and gone since the halt was met, and nothing else would end this hold.
    if (error.hold.kind === 'halt' && !haltedSince()) return story.save();
    if (error.hold.kind === 'storage') story.followMove();
    const held = error.hold.kind === 'storage' ? storageHold(story.repository) : error;
    if (!held) return story.saveAside();
    record.hold = holdAfter(held, earlier, Date.now());
    if (['dependency', 'chat'].includes(error.hold.kind)) record.awaiting = undefined;
    record.latest = held.hold.reason;
    if (!isShort(record.hold) && !['halt', 'terminated', 'dependency', 'chat'].includes(record.hold.kind)) {
      const occasion = [record.hold.kind, record.runs.length, record.lifts.length].join();
      ifPossible(() => page(story, record, occasion));
    }
    await story.saveAside();
    void writeLedger(record);
  }
}

/** A step of a round. Whatever goes wrong in it is put to a person, and never retried without end. */
export function takeRoundStep(ref: StoryRef, step: Step, work: Work) {
  return takeStep(ref, step, (story) =>
    work(story).catch(async (error: unknown) =>
      setBack(story, { cause: 'error', summary: explain(story, await withBaseBlamed(story, error)) }),
    ),
  );
}

export function setBack({ record }: LiveStory, setback: Setback): Outcome {
  if (record.stopping) return { next: 'close', result: 'Stopped.' };
  Object.assign(currentRound(record), { setback, overruled: undefined });
  return { next: afterSetback(setback, record), result: setback.summary };
}

/** Words for a person. An error that waiting or trying again will cure is thrown on. */
export function explain(story: LiveStory, thrown: unknown): string {
  const { signal, terms } = story;
  const error = withStorageBlamed(story, thrown);
  if (signal.reason instanceof Held) throw signal.reason;
  if (error instanceof KeeperLost || error instanceof Held) throw error;
  const words = clip(redact(inert(messageOf(error)), terms.secrets), 2000);
  if (!(error instanceof HandrailError) && !signal.aborted)
    console.error(redact(String((error as Error).stack), terms.secrets));
  return words;
}
