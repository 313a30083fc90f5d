import type { HandOff } from '../../model/hand-off.ts';
import { refOf, workflowIdOf } from '../../model/record.ts';
import { inTurn } from '../runner/turns.ts';
import { writeJsonAside } from '../state/files.ts';
import { notePlace } from '../state/places.ts';
import { markUnderWay, readRecord, recordPath, termsPath } from '../state/records.ts';
import { writeLedger } from './ledger.ts';
import { LiveStory } from './live-story.ts';

/** Records a new hand-off, unless another command's got there first. Says whether it follows an earlier one. */
export function admit({ record, terms }: HandOff): Promise<{ followsAnother: boolean }> {
  const ref = refOf(record);
  return inTurn(`admit ${workflowIdOf(ref)}`, {}, async () => {
    const current = readRecord(ref.repository, ref.story);
    if (current && (!current.ending || current.handOff >= ref.handOff)) return { followsAnother: false };
    notePlace(record.repository);
    markUnderWay(ref, true);
    await writeJsonAside(termsPath(ref), terms);
    await writeJsonAside(recordPath(record), record);
    LiveStory.find(ref)?.keepSlot();
    void writeLedger(record);
    return { followsAnother: current !== undefined };
  });
}
