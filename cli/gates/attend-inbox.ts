import { findRepository } from '../../activities/git/repository.ts';
import { recordsUnderWay } from '../../activities/state/records.ts';
import type { StoryRecord } from '../../model/record.ts';
import { openGate } from '../../model/status.ts';
import { inOrder, oneLine } from '../../model/text.ts';
import type { Result } from '../output.ts';
import { show } from '../output.ts';
import { pick } from '../questions.ts';
import { awayRecords } from '../team/view.ts';
import { attendGate } from './attend.ts';

/** Prints the list, then lets the person open one gate after another. */
export async function attendInbox(listing: Result): Promise<Result> {
  const repository = await findRepository();
  const since = (record: StoryRecord) => openGate(record)?.since ?? '';
  const waiting = () =>
    [...recordsUnderWay(repository.key), ...awayRecords(repository)]
      .filter(openGate)
      .sort((a, b) => inOrder(since(a), since(b)));
  if (waiting().length === 0) return listing;
  show(`${listing.text}\n`, process.stdout);
  for (let records = waiting(); records.length > 0; records = waiting()) {
    const options = records.map((value) => ({
      value,
      label: oneLine(`${value.story}, at the ${openGate(value)?.kind} gate: ${value.title}`, 70),
    }));
    const record = await pick<StoryRecord | undefined>('Read one, and decide?', [
      { value: undefined, label: 'Not now' },
      ...options,
    ]);
    if (!record || (await attendGate(record)) === 'quit') break;
  }
  return { ...listing, text: '' };
}
