import { type Active, activeIn, type Checkout, checkoutAround } from '../../activities/chat/checkout.ts';
import { findRepository } from '../../activities/git/repository.ts';
import { readTerms, reread } from '../../activities/state/records.ts';
import type { ChatEvent } from '../../model/chat/chat.ts';
import { HandrailError } from '../../model/errors.ts';
import { refOf, type StoryRecord } from '../../model/record.ts';
import type { Terms } from '../../model/terms.ts';
import { askWorker } from '../../workers/request-client.ts';
import { requireNotDelegated } from '../delegation.ts';
import { say } from '../output.ts';

export async function thisCheckout(): Promise<Checkout> {
  // Git has the better words for a folder that is in no repository.
  return checkoutAround(process.cwd()) ?? (checkoutAround((await findRepository()).root) as Checkout);
}

export async function requireActive(): Promise<Active> {
  requireNotDelegated();
  const active = activeIn(await thisCheckout());
  if (active) return active;
  throw new HandrailError(
    'blocked',
    'No story is active in this checkout.',
    'Run: handrail story activate <story>. To see them: handrail story list --next',
  );
}

export const termsOf = (record: StoryRecord) => readTerms(refOf(record)) as Terms;

/** Tells the worker, and returns the record as it then is. */
export async function tell(record: StoryRecord, event: ChatEvent): Promise<StoryRecord> {
  await askWorker('chat', { ref: refOf(record), event }, say);
  return reread(record);
}
