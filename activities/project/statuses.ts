import { messageOf } from '../../model/errors.ts';
import { type LedgerEntry, latest, unendedHandOff } from '../../model/ledger.ts';
import type { Known } from '../../model/listing.ts';
import type { Repository, StoryRecord } from '../../model/record.ts';
import { statusOf, unbuiltStatus } from '../../model/status.ts';
import { isStoryId, issueNumberOf } from '../../model/story.ts';
import { readLedger } from '../ledger/read.ts';
import { isId, readRecord } from '../state/records.ts';
import { readStoryFile, unknownStory } from './stories.ts';

export async function oneStory(repository: Repository, id: string): Promise<Known> {
  const [known] = await someStories(repository, [id]);
  if (!known) throw unknownStory(repository, id);
  return known;
}

export async function someStories(repository: Repository, ids: string[]): Promise<Known[]> {
  const records = new Map(ids.map((id) => [id, isId(id) ? readRecord(repository.key, id) : undefined]));
  const atRest = ids.filter((id) => isStoryId(id) && (records.get(id)?.ending ?? !records.get(id)));
  const ledger = atRest.length > 0 ? (await readLedger(repository, atRest)).stories : undefined;
  const known = await Promise.all(ids.map((id) => describeOne(repository, id, records.get(id), ledger?.get(id))));
  return known.filter((each) => each !== undefined);
}

async function describeOne(
  repository: Repository,
  id: string,
  record: StoryRecord | undefined,
  entries: LedgerEntry[] | undefined,
): Promise<Known | undefined> {
  const ready = latest(entries, 'ready');
  const end = latest(entries, 'end');
  // Shipping closes an issue, so a text that was frozen before then will not be built.
  const isSpent = end && ready && issueNumberOf(id) && end.status.status === 'shipped' && ready.at < end.at;
  const hasEndedElsewhere = record?.github?.takenBy && end && end.handOff >= record.handOff;
  const isOwnLatest = record && !hasEndedElsewhere && record.handOff >= (latest(entries, 'hand-off')?.handOff ?? 0);
  if (isOwnLatest && (!ready || isSpent || ready.digest === record.storyDigest))
    return { status: statusOf(record), record };
  const elsewhere = isOwnLatest ? undefined : unendedHandOff(entries);
  const state = latest(entries, 'state');
  if (elsewhere && state?.handOff === elsewhere.handOff) {
    const note = `It is being built from another clone. This is how it stood at ${state.at.replace(/\..*/, 'Z')}.`;
    return { status: { ...state.status, notes: [...state.status.notes, note] } };
  }
  if (ready && elsewhere) {
    const reason = `It was handed off from another state folder, or before this repository moved. To go on from its branch: handrail build ${id}`;
    return { status: { ...unbuiltStatus(id, ready.story.title, 'handed-off'), branch: elsewhere.branch, reason } };
  }
  if (ready)
    return {
      status:
        end && (isSpent || end.digest === ready.digest) ? end.status : unbuiltStatus(id, ready.story.title, 'ready'),
    };
  // One file that cannot be read must not hide the others.
  const draft = (title: string, reason: string | null) => ({
    status: { ...unbuiltStatus(id, title, 'draft'), reason },
  });
  if (!isStoryId(id)) return draft(id, "Rename the file: a story's name is up to 60 letters, digits and - _ .");
  return readStoryFile(repository, id).then(
    (file) => file && draft(file.story.title, null),
    (error: unknown) => draft(id, messageOf(error)),
  );
}
