import { allPassed, describeFailures, judgeChecks } from '../../model/check.ts';
import type { Move, StoryRef } from '../../model/record.ts';
import type { Commit } from '../../model/round.ts';
import { towardGate } from '../../model/rules.ts';
import { currentRound } from '../../model/status.ts';
import { runChecks } from '../checks/run-checks.ts';
import type { LiveStory } from './live-story.ts';
import { setBack, takeRoundStep } from './step.ts';

export const check = (ref: StoryRef) =>
  takeRoundStep(ref, 'check', async (story) => {
    const round = currentRound(story.record);
    const { head, fork, tree } = round.commit as Commit;
    const { forge, rounds, base } = story.record;
    if (forge?.round === rounds.length && forge.proved?.tree === tree) {
      round.checks = forge.proved.checks;
    } else {
      const passes = await runChecks(story, story.runId('check'), head, fork);
      round.checks = judgeChecks(passes);
      if (!allPassed(round.checks)) return setBack(story, { cause: 'check', ...describeFailures(passes, base) });
    }
    const result = round.checks.map(({ name, outcome }) => `${name}: ${outcome}`).join(', ');
    if (!story.record.chain) return { next: towardPublishing(story), result };
    round.pushing = {};
    return { next: 'vet', result };
  });

/** What follows the checks, or the push gate. */
export function towardPublishing({ record, terms }: LiveStory): Move {
  const round = currentRound(record);
  if (!record.github) return towardGate(round, terms.reviewer !== null);
  round.ci = { state: 'pending', names: [] };
  return 'publish';
}
