import { openTurn } from '../../model/cloud.ts';
import { digestOf } from '../../model/digest.ts';
import { lacksPlan } from '../../model/gated/chain.ts';
import { termsInRecord } from '../../model/hand-off.ts';
import { Held, type Hold } from '../../model/hold.ts';
import type { Answer, StoryRef } from '../../model/record.ts';
import type { Step } from '../../model/steps.ts';
import type { Terms } from '../../model/terms.ts';
import { runFolder } from '../runner/job.ts';
import { abandonRuns } from '../runner/run.ts';
import { exclusively } from './exclusive.ts';
import { writeLedger } from './ledger.ts';
import { LiveStory } from './live-story.ts';
import { page } from './page.ts';

const JUDGING: Step[] = ['hooks', 'commit', 'check', 'vet', 'publish', 'ci', 'review'];

/** What work is judged by. Evidence that was gathered under another standard is void. */
const standardOf = ({ story, config, reviewer, hooks }: Terms) =>
  digestOf([story, config.checks, config.worktree, reviewer?.name, hooks]);

/** Ends the runs of a story whose workflow was terminated. Its work stays, and the step starts again at the next `build`. */
export async function pause(story: LiveStory): Promise<void> {
  const held = new Held({
    kind: 'terminated',
    reason: `Its workflow was terminated, so its runs were stopped. The work is kept.${openTurn(story.record) ? ' Its cloud task goes on, unless you cancel the story.' : ''}`,
  });
  story.interrupt(held);
  await exclusively(story.ref, async () => {
    if (await abandonRuns(runFolder(story.folder))) story.noteInterruption('terminated');
    story.record.hold = { ...held.hold, since: new Date().toISOString() };
    story.rearm();
    page(story, story.record, `terminated ${story.record.workflowRun}`);
    story.save();
  });
}

/** Ends a story's hold if it is of one of these kinds, and says whether it did. */
export async function lift(
  ref: StoryRef,
  kinds: Hold['kind'][],
  answer?: Pick<Answer, 'by' | 'note' | 'terms'>,
): Promise<boolean> {
  const story = LiveStory.find(ref);
  const isLiftable = () => story?.record.hold && kinds.includes(story.record.hold.kind);
  // Asked first, since a step that is not held may keep the story for an hour.
  if (!story || !isLiftable()) return false;
  return exclusively(ref, async () => {
    const { record } = story;
    if (!record.hold || !isLiftable()) return false;
    const isStale =
      answer?.terms && JUDGING.includes(record.due) && standardOf(answer.terms) !== standardOf(story.terms);
    if (answer?.terms) story.setTerms(answer.terms);
    if (answer)
      record.lifts.push({ kind: record.hold.kind, by: answer.by, at: new Date().toISOString(), note: answer.note });
    Object.assign(record, termsInRecord(story.terms), { hold: undefined, awaiting: undefined });
    const becomesGated = story.terms.gated && !record.chain;
    if (becomesGated) record.chain = { decisions: [] };
    if (becomesGated || (lacksPlan(record) && record.due !== 'open'))
      await story.moveTo({ opening: 'retry' }, 'It needs an approved plan first.');
    else if (isStale)
      await story.moveTo({ opening: 'resume' }, 'The story or its checks changed, so the work is judged afresh.');
    else story.save();
    await writeLedger(record);
    return true;
  });
}
