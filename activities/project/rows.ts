import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { latest } from '../../model/ledger.ts';
import { isOnOffer, type Row, rowOf } from '../../model/listing.ts';
import type { Repository } from '../../model/record.ts';
import { issueNumberOf, storyPath } from '../../model/story.ts';
import { readLedger } from '../ledger/read.ts';
import { readRecord } from '../state/records.ts';
import { someStories } from './statuses.ts';

/** A row for each of these stories that a listing shows. */
export async function rowsOf(repository: Repository, ids: string[]): Promise<Row[]> {
  const known = (await someStories(repository, ids)).filter(({ record }) => !(record?.repair && record.ending));
  const offered = known.filter(isOnOffer).map(({ status }) => status.story);
  const frozen = offered.length > 0 ? (await readLedger(repository, offered)).stories : undefined;
  // A story whose file was deleted before it was built is gone.
  const isGone = (id: string) =>
    !issueNumberOf(id) && !existsSync(join(repository.root, storyPath(id))) && !readRecord(repository.key, id);
  return known.flatMap((each): Row[] => {
    const { story: id, status } = each.status;
    if (status === 'ready' && isGone(id)) return [];
    const ready = latest(frozen?.get(id), 'ready');
    if (!ready) return [rowOf(each)];
    const { priority, effort, epic, dependsOn } = ready.story;
    return [{ ...rowOf(each), offer: { priority, effort, epic, dependsOn, readyAt: ready.at } }];
  });
}
