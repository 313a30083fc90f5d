import { entriesOf, latest, readyEntry } from '../../model/ledger.ts';
import type { Repository } from '../../model/record.ts';
import { type Away, supersedes } from '../../model/team/away.ts';
import type { News } from '../../model/team/requests.ts';
import type { Home } from '../../model/team/team.ts';
import { readLedger } from '../ledger/read.ts';
import { appendToLedger } from '../ledger/write.ts';
import { awayUnderWay, readAway, writeAway } from './away.ts';

export function markSilence(repository: string, home: Home, isSilent: boolean): void {
  for (const away of awayUnderWay(repository)) {
    const silentSince = isSilent ? (away.silentSince ?? new Date().toISOString()) : undefined;
    if (away.home.id === home.id && (silentSince !== away.silentSince || home.name !== away.home.name))
      writeAway(repository, { ...away, home, silentSince });
  }
}

/** Keeps what a home has said of its stories. Those that have ended go into this clone's ledger, under the keys that they have there. */
export async function keep(repository: Repository, home: Home, heard: News['changed']): Promise<void> {
  const fresh = heard.flatMap(({ record, digest, story }): Away[] => {
    const known = readAway(repository.key, record.story);
    const text = story ?? known?.story;
    if (!text || !supersedes(record, known, Date.now())) return [];
    const { former = [], config } = known && !known.record.ending ? known : {};
    return [{ home, record, digest, story: text, former, config: known?.home.id === home.id ? config : undefined }];
  });
  const ended = fresh.filter(({ record }) => record.ending);
  const ledger =
    ended.length > 0
      ? await readLedger(
          repository,
          ended.map(({ story }) => story.id),
        )
      : undefined;
  const now = new Date().toISOString();
  await Promise.all(
    ended.map(({ record, story }) => {
      const isFrozenHere = latest(ledger?.stories.get(story.id), 'ready');
      const ready = isFrozenHere ? [] : (readyEntry({ story }, [], record.startedAt) ?? []);
      return appendToLedger(repository, story.id, [ready, entriesOf(record, now)].flat());
    }),
  );
  for (const away of fresh) writeAway(repository.key, away);
}
