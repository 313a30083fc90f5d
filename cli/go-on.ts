import { describeAgent } from '../model/agent.ts';
import { HandrailError } from '../model/errors.ts';
import type { Hold } from '../model/hold.ts';
import { isAway, refOf, type StoryRecord } from '../model/record.ts';
import { askWorker } from '../workers/request-client.ts';
import { answerFor, type Choice, showAndAsk } from './decision.ts';
import { follow, storyResult } from './follow.ts';
import { type Result, say } from './output.ts';

/** Ends a story's wait early, on fresh terms, and follows it until it rests again. */
export async function goOn(
  record: StoryRecord,
  hold: Hold,
  choice: Omit<Choice, 'decision' | 'question'>,
): Promise<Result> {
  if (hold.kind === 'halt') throw new HandrailError('blocked', hold.reason, 'Run: handrail resume');
  if (choice.mine) {
    throw new HandrailError(
      'blocked',
      `${record.story} waits in the middle of a round, and --mine is for a gate.`,
      `Run: handrail retry ${record.story}`,
    );
  }
  await showAndAsk(record, {
    ...choice,
    question: `Stop waiting, and try now${choice.terms ? ` with ${describeAgent(choice.terms.builder)}` : ''}?`,
  });
  await endWait(record, choice);
  const [now = record] = await follow([record], choice.detach ? { until: () => true, onChange: () => {} } : {});
  return storyResult(now);
}

export async function endWait(record: StoryRecord, choice: Omit<Choice, 'decision' | 'question'>): Promise<void> {
  if (isAway(record)) await (await import('./team/decide.ts')).goOnAway(record, choice);
  else await askWorker('goOn', { ref: refOf(record), answer: await answerFor(record, choice) }, say);
}
