import { entriesOf } from '../../model/ledger.ts';
import type { StoryRecord } from '../../model/record.ts';
import { appendToLedger } from '../ledger/write.ts';
import { remove } from '../state/files.ts';
import { isMissing } from '../state/places.ts';
import { boardPath } from '../state/records.ts';

/** A ledger that cannot be written holds no story up: the next write, or `gc`, adds what this one missed. */
export async function writeLedger(record: StoryRecord): Promise<void> {
  if (isMissing(record.repository)) return;
  await appendToLedger(record.repository, record.story, entriesOf(record, new Date().toISOString())).catch((error) => {
    console.error(`Could not write the ledger for ${record.story}:`, error);
    // Listings learn of a hand-off that has come and gone from the ledger.
    remove(boardPath(record.repository.key));
  });
}
