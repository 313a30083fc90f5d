import type { Gate, StoryRecord } from '../record.ts';
import type { Round } from '../round.ts';
import { type CiVerdict, isCleared } from './ci.ts';
import type { Review, Snapshot } from './pull-request.ts';

export const MOST_BASE_MERGES = 5;

/** The requests for changes that have not gone to the builder. A bot's could go round without end, so it is no order. */
export function newRequests({ requests }: Snapshot, handled: readonly { id: string }[]): Review[] {
  return requests.filter(({ id, isBot }) => !isBot && !handled.some((each) => each.id === id));
}

/** Whether CI has said something that settles a gate's question or unsettles its evidence. Checks that merely run again do neither. */
export function overtakesGate(gate: Gate, { ci, setback }: Round, now: CiVerdict): boolean {
  if (!ci) return false;
  if (gate.kind === 'ship') return now.state === 'failed' || now.state === 'undecided';
  if (isCleared(ci) || ci.state === 'pending' || !setback) return false;
  const wasRed = ['failed', 'fails-on-base', 'never-began'].includes(ci.state);
  return isCleared(now) || (now.state === 'failed' && !wasRed);
}

/** Such a round spends no cycle, so it has a bound of its own, which a person's decision renews. */
export function mayMergeBase({ rounds, gates }: Pick<StoryRecord, 'rounds' | 'gates'>): boolean {
  const unasked = rounds.slice(gates.findLast(({ decided }) => decided)?.round ?? 0);
  return unasked.filter(({ opening }) => opening === 'base-moved').length < MOST_BASE_MERGES;
}
