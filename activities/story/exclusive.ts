import { type StoryRef, workflowIdOf } from '../../model/record.ts';
import { inTurn } from '../runner/turns.ts';

/** Only one thing happens to a story at a time, however many attempts Temporal has started. */
export function exclusively<Value>(ref: StoryRef, work: () => Promise<Value>): Promise<Value> {
  return inTurn(`story ${workflowIdOf(ref)}`, {}, work);
}

/** Its lanes work beside each other, and never beside anything else. */
export function inLane<Value>(ref: StoryRef, lane: string, work: () => Promise<Value>): Promise<Value> {
  const name = `story ${workflowIdOf(ref)}`;
  return inTurn(`${name} lane ${lane}`, {}, () => inTurn(name, { among: Infinity }, work));
}
