import { towardCommit } from '../../model/commit-rules.ts';
import { HandrailError } from '../../model/errors.ts';
import { lacksPlan } from '../../model/gated/chain.ts';
import { judgesMessages } from '../../model/git-hooks.ts';
import { brief } from '../../model/prompts/brief.ts';
import { whatWasLearnt } from '../../model/prompts/learnt.ts';
import type { StoryRef } from '../../model/record.ts';
import { claimIn, commitSubjectIn } from '../../model/reply.ts';
import { currentRound } from '../../model/status.ts';
import { counted } from '../../model/text.ts';
import { runAgent } from '../agents/run-agent.ts';
import { buildInCloud } from './cloud/build.ts';
import { leaveCloud } from './cloud/leave.ts';
import type { LiveStory } from './live-story.ts';
import { setBack, takeRoundStep } from './step.ts';
import { worktreeOf } from './worktree.ts';

export const build = (ref: StoryRef) =>
  takeRoundStep(ref, 'build', async (story) => {
    const { record, terms } = story;
    const round = currentRound(record);
    if (lacksPlan(record)) throw new HandrailError('blocked', 'No approval fits this plan.', '');
    const subjectIn = (reply: string) => (judgesMessages(terms.hooks) ? commitSubjectIn(reply) : undefined);
    if (terms.builder.isChat) {
      const claim = round.submission?.claim ?? null;
      round.built = { claim, denials: [], subject: subjectIn(claim ?? '') };
      return { next: towardCommit(terms), result: 'The chat has handed in its work. Nothing is checked yet.' };
    }
    const lastWorktree = record.worktree;
    // One that was made again, in place of a deleted one, has not been set up.
    if (terms.config.worktree.setup && (await worktreeOf(story)).path !== lastWorktree)
      return { next: 'set-up', result: 'Its worktree was made again.' };
    const feedback = [whatWasLearnt(record), round.feedback, round.merged].filter(Boolean).join('\n\n');
    const briefing = (delivery?: string[]) => brief(terms, story.notes, feedback, delivery);
    const { failure, reply, denials } = terms.builder.cloud
      ? { ...(await buildInCloud(story, briefing)), denials: [] }
      : await buildHere(story, briefing());

    round.built = { claim: claimIn(reply), denials, subject: subjectIn(reply) };
    if (failure) return setBack(story, { cause: 'builder', summary: failure });
    const denied = denials.length > 0 ? ` It was denied ${counted(denials.length, 'tool call')}.` : '';
    return {
      next: towardCommit(terms),
      result: `${terms.builder.name} has finished. Nothing is checked yet.${denied}`,
    };
  });

async function buildHere(story: LiveStory, prompt: string) {
  const { record, terms } = story;
  await leaveCloud(story);
  const id = story.runId('builder');
  const resume = record.runs.findLast(
    ({ name, agent, conversation }) =>
      conversation &&
      agent?.role === 'builder' &&
      agent.name === terms.builder.name &&
      name !== id &&
      name !== `${id}-afresh`,
  )?.conversation;
  const request = { agent: terms.builder, role: 'builder', worktree: await worktreeOf(story), prompt } as const;

  let result = await runAgent(story, { ...request, id, resume });
  // The agent no longer has the conversation. The brief alone is enough to go on from.
  if (resume && result.failure && result.neverBegan) result = await runAgent(story, { ...request, id: `${id}-afresh` });
  return { failure: result.failure, reply: result.transcript.reply, denials: result.transcript.denials };
}
