import type { Agent } from '../../model/agent.ts';
import { aboutForge } from '../../model/prompts/forge.ts';
import { DIFF_LIMIT, describeFinding, reviewFeedback, reviewPrompt } from '../../model/prompts/review.ts';
import type { StoryRef } from '../../model/record.ts';
import type { Commit } from '../../model/round.ts';
import { currentRound } from '../../model/status.ts';
import { oneLine } from '../../model/text.ts';
import { forgeVerdictSchema, parseVerdict, verdictSchema } from '../../model/verdict.ts';
import { askAgent } from '../agents/ask-agent.ts';
import { indexOf } from '../forge/hands.ts';
import { patchOf } from '../git/diff.ts';
import { repositoryPlace } from '../git/pool.ts';
import type { LiveStory } from './live-story.ts';
import { setBack, takeRoundStep } from './step.ts';

export const review = (ref: StoryRef) =>
  takeRoundStep(ref, 'review', async (story) => {
    const { terms } = story;
    const round = currentRound(story.record);
    const { forge } = story.record;
    const agent = (forge ? terms.crew?.reviewer : terms.reviewer) as Agent;
    const slices = forge?.slices.map(({ plan }) => plan);
    const index = forge && (await indexOf(story, story.runId('hands'), (round.commit as Commit).head, 'reviewer'));
    story.show('reviewing');
    const verdict = await askForVerdict(story, agent, 'reviewer', slices && aboutForge(slices, index ?? ''));
    round.review = { ...verdict, reviewer: agent.name };
    if (verdict.verdict === 'merge') return { next: 'gate', result: `${agent.name} finds every criterion met.` };

    const [worst] = verdict.findings;
    const detail = worst
      ? describeFinding(worst)
      : verdict.unmet.length > 0 && `criterion ${verdict.unmet[0]} is not met`;
    const wish = verdict.verdict === 'fix' ? 'asks for a fix' : 'says to rebuild';
    return setBack(story, {
      cause: verdict.verdict,
      summary: `the reviewer ${wish}${detail ? ` (${oneLine(detail, 140)})` : ''}`,
      feedback: reviewFeedback(verdict, terms.story),
    });
  });

/** `ofForge` is what that pipeline tells its reviewer, whose findings then name a stage. */
export async function askForVerdict(story: LiveStory, agent: Agent, run: string, ofForge?: readonly string[]) {
  const { terms } = story;
  const { checks = [], alteredTests = [], ...round } = currentRound(story.record);
  const commit = round.commit as Commit;
  const schema = ofForge ? forgeVerdictSchema : verdictSchema;
  const diff = await patchOf(repositoryPlace(story), commit, DIFF_LIMIT);
  return askAgent(story, {
    id: story.runId(run),
    agent,
    role: 'reviewer',
    commit: commit.head,
    prompt: reviewPrompt(terms, { commit, checks, diff, notes: story.notes, alteredTests, more: ofForge }),
    schema,
    mustNotWrite: ofForge !== undefined,
    parse: (reply) => parseVerdict(reply, terms.story.criteria.length, schema),
  });
}
