import { digestOf } from '../../../model/digest.ts';
import { awaitedStage, type GatedTerms } from '../../../model/gated/chain.ts';
import { planText } from '../../../model/gated/plan.ts';
import type { Reading } from '../../../model/gated/reading.ts';
import { parseReading, readingSchema } from '../../../model/gated/replies.ts';
import { leadPrompt } from '../../../model/prompts/gated.ts';
import { DIFF_LIMIT } from '../../../model/prompts/review.ts';
import type { StoryRef } from '../../../model/record.ts';
import type { Commit } from '../../../model/round.ts';
import { currentRound } from '../../../model/status.ts';
import { askAgent } from '../../agents/ask-agent.ts';
import { patchOf } from '../../git/diff.ts';
import { repositoryPlace } from '../../git/pool.ts';
import { changesBetween } from '../../git/trees.ts';
import type { LiveStory } from '../live-story.ts';
import { takeRoundStep } from '../step.ts';
import { lastKnownCommit } from '../worktree.ts';
import { decisionsInForce } from './decisions.ts';

/** The tech lead reads the plan, or the diff, against the project's decisions. */
export const vet = (ref: StoryRef) =>
  takeRoundStep(ref, 'vet', async (story) => {
    const awaited = awaitedStage(currentRound(story.record));
    if (!awaited) throw new Error('Nothing waits for the tech lead.');
    story.show('reviewing');
    awaited.stage.reading = await readingOf(story, awaited.kind);
    return { next: 'gate', result: `The tech lead's signal is ${awaited.stage.reading.signal}.` };
  });

async function readingOf(story: LiveStory, kind: 'plan' | 'push'): Promise<Reading> {
  const { record, terms } = story;
  const { planning, commit } = currentRound(record);
  const { decisions, problem } = await decisionsInForce(story);
  const plan = kind === 'plan' && planning ? planText(planning.plan) : undefined;
  // Not the whole tree, which any commit on the base would change.
  const changes = commit && !plan ? await changesBetween(repositoryPlace(story), commit.fork, commit.head) : [];
  const basis = digestOf([record.storyDigest, plan ?? changes.map(({ now }) => now), decisions, problem ?? '']);
  const unasked = { lead: null, basis, conflicts: [], superseding: null };
  if (problem) return { ...unasked, signal: 'unreadable', concerns: [problem] };
  if (decisions.length === 0) return { ...unasked, signal: 'green', concerns: [] };
  // Asking again would let a red be retried away.
  const earlier = record.rounds
    .flatMap((round) => [round.planning?.reading, round.pushing?.reading])
    .find((each) => each?.basis === basis);
  if (earlier) return earlier;

  const { lead } = terms.gated as GatedTerms;
  const diff = plan ? undefined : await patchOf(repositoryPlace(story), commit as Commit, DIFF_LIMIT);
  const remark = diff && !diff.whole ? 'It is cut short: read the rest of the changed files yourself.' : undefined;
  const reply = await askAgent(story, {
    id: story.runId(`lead-${kind}`),
    agent: lead,
    role: 'tech-lead',
    commit: lastKnownCommit(story),
    prompt: leadPrompt(terms, decisions, { what: plan ? 'plan' : 'change', text: plan ?? diff?.text ?? '', remark }),
    schema: readingSchema,
    mustNotWrite: true,
    parse: (text) =>
      parseReading(
        text,
        decisions.map(({ path }) => path),
      ),
  });
  return { ...reply, lead: lead.name, basis };
}
