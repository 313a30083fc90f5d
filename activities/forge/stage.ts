import { describeAgent } from '../../model/agent.ts';
import { type Crew, rungAfter } from '../../model/forge/crew.ts';
import type { Lane, Stage } from '../../model/forge/lanes.ts';
import { dueFor, type Forge, type Item, isSlice, itemOf, nameOf } from '../../model/forge/state.ts';
import { Held } from '../../model/hold.ts';
import type { StoryRef } from '../../model/record.ts';
import type { Terms } from '../../model/terms.ts';
import { counted, oneLine } from '../../model/text.ts';
import { release } from '../git/pool.ts';
import { heartbeating } from '../heartbeat.ts';
import type { Job } from '../runner/job.ts';
import { inLane } from '../story/exclusive.ts';
import type { LiveStory } from '../story/live-story.ts';
import { withStorageBlamed } from '../story/mishap.ts';
import { explain, logged, storyFor } from '../story/step.ts';
import { jobFor } from './slices.ts';

/** What a stage works with. */
export interface Bench {
  story: LiveStory;
  forge: Forge;
  crew: Crew;
  item: Item;
  /** The item's own worktrees are leased under it. */
  job: Job<Terms>;
  /** Starts the names of the stage's runs. */
  id: string;
}

/** Makes an activity that does a stage if it is due in that lane, and says what is due there next. */
export function stage(name: Stage | undefined, work?: (bench: Bench) => Promise<string>) {
  return async (ref: StoryRef, key: string): Promise<Lane> => {
    const story = storyFor(ref);
    const forge = story?.record.forge;
    const item = forge && itemOf(forge, key);
    if (!story || !forge || !item) return { result: 'There is no such lane.' };
    const { record } = story;
    const due = () =>
      record.due === 'forge' && !record.hold && !story.signal.aborted && forge.round === record.rounds.length
        ? dueFor(forge, item)
        : {};
    return heartbeating(
      inLane(ref, key, async () => {
        const isDue = name && work && due().stage === name;
        const result = isDue
          ? await logged({ story: `${story.story}/${key}` }, name, () => attempt(story, forge, item, work))
          : '';
        return { result: oneLine(result, 180), name: oneLine(nameOf(item), 80), ...due() };
      }),
    );
  };
}

export const nextStage = stage(undefined);

async function attempt(
  story: LiveStory,
  forge: Forge,
  item: Item,
  work: (bench: Bench) => Promise<string>,
): Promise<string> {
  const job = jobFor(story, item);
  // Only a termination ends every lane's run at once.
  const tries = item.tries + story.interruptions.filter((kind) => kind === 'terminated').length;
  const id = `${story.record.rounds.length}-${item.key}-${item.steps}${tries > 0 ? `-try${tries + 1}` : ''}`;
  try {
    const result = await work({ story, forge, crew: story.terms.crew as Crew, item, job, id });
    item.steps++;
    return story.tell(`${isSlice(item) ? `${item.plan.name}: ` : ''}${result}`);
  } catch (thrown) {
    if (story.signal.aborted) return 'Stopped.';
    const error = withStorageBlamed(story, thrown);
    if (!(error instanceof Held)) {
      item.stuck = { cause: 'error', summary: explain(story, error) };
      return item.stuck.summary;
    }
    if (error.afterwards === 'run again') {
      item.tries++;
      story.noteInterruption(error.hold.kind);
    }
    forge.held = error.hold;
    return error.hold.reason;
  } finally {
    if (isSlice(item) && (item.stuck || item.at === 'proved')) release(job, 'clean');
    story.save();
  }
}

/** Counts a failure against the item's tests or code, which a fresh run then answers, on the next rung if one is due. */
export function fail(
  { crew, item }: Bench,
  side: 'tests' | 'code',
  { summary, feedback }: { summary: string; feedback?: string },
): string {
  const ladder = side === 'tests' ? crew.author : crew.fixer;
  const last = rungAfter(ladder, item.failures[side]);
  const next = rungAfter(ladder, ++item.failures[side]);
  item.at = side === 'tests' ? 'writeTests' : 'implement';
  item.feedback[side] = feedback ?? summary;
  if (next) return next === last ? summary : `${summary}; promoted to ${describeAgent(next)}`;
  const where = isSlice(item) ? `\nIts work is in ${item.worktree}` : '';
  const what = `the ${side} of ${nameOf(item)} failed ${counted(item.failures[side], 'time')}, and no model is left to promote`;
  item.stuck = { cause: 'ladder', summary: `${what}: ${summary}.${where}` };
  return summary;
}
