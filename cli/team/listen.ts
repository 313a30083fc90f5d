import { readLedger } from '../../activities/ledger/read.ts';
import { appendToLedger } from '../../activities/ledger/write.ts';
import { awayUnderWay, forgetAway, readAway, writeAway } from '../../activities/team/state.ts';
import { HandrailError, messageOf } from '../../model/errors.ts';
import { nameOnGitHub } from '../../model/github/address.ts';
import { entriesOf, latest, readyEntry } from '../../model/ledger.ts';
import type { Repository } from '../../model/record.ts';
import { type Away, isOnItsWay, supersedes } from '../../model/team/away.ts';
import { ABSENT, type News } from '../../model/team/requests.ts';
import type { Home } from '../../workers/ask-home.ts';
import { say } from '../output.ts';
import { askHome, SilentHome, teamMembers } from './ask.ts';
import { sharedAs } from './shared.ts';

/** Keeps this checkout's copies of other homes' records up to date. There is none for a repository that is not on GitHub. */
export async function listenerFor(repository: Repository) {
  const shared = await sharedAs(repository);
  if (!shared) return undefined;
  const { key } = repository;
  /** What each home has said that was not kept, so that it does not say it again. */
  const passedOver = new Map<string, Map<string, string>>();

  /** With `waitMs`, it returns when there is news, or after that long. */
  const hear = async (home: Home, waitMs = 0): Promise<void> => {
    const said = passedOver.get(home.id) ?? new Map<string, string>();
    passedOver.set(home.id, said);
    // A story whose home is silent may have been moved here, and may even have ended.
    const asked = awayUnderWay(key).filter((away) => away.home.id === home.id || away.silentSince);
    const known = new Map([...asked.map(({ record, digest }) => [record.story, digest] as const), ...said]);
    const input = { origin: nameOnGitHub(shared.address), except: key, known: [...known], waitMs };
    const news = await askHome(home, 'news', input).catch((error: unknown) => {
      if (!(error instanceof SilentHome)) throw error;
    });
    markSilence(key, home, !news);
    if (!news) return;
    for (const story of news.unknown) {
      said.set(story, ABSENT);
      const away = readAway(key, story);
      if (away?.home.id === home.id && !isOnItsWay(away, Date.now())) forgetAway(key, story);
    }
    for (const { record, digest } of news.changed) said.set(record.story, digest);
    await keep(repository, home, news.changed);
    if (news.hasMore) await hear(home);
  };

  /** One home's trouble hides no other's stories. */
  const hearAll = async (): Promise<void> => {
    const homes = [...awayUnderWay(key).map(({ home }) => home), ...(await teamMembers())];
    const each = [...new Map(homes.map(({ id, name }) => [id, { id, name }])).values()];
    await Promise.all(
      each.map((home) =>
        hear(home).catch((error: unknown) => {
          if (!(error instanceof HandrailError)) throw error;
          say(messageOf(error));
        }),
      ),
    );
  };

  return { hear, hearAll, shared };
}

export function markSilence(repository: string, { id }: Home, isSilent: boolean): void {
  for (const away of awayUnderWay(repository)) {
    if (away.home.id === id && isSilent !== (away.silentSince !== undefined))
      writeAway(repository, { ...away, silentSince: isSilent ? new Date().toISOString() : undefined });
  }
}

/** Keeps what a home has said of its stories. Those that have ended go into this clone's ledger, under the keys that they have there. */
export async function keep(repository: Repository, home: Home, heard: News['changed']): Promise<void> {
  const fresh = heard.flatMap(({ record, digest, story }): Away[] => {
    const known = readAway(repository.key, record.story);
    const text = story ?? known?.story;
    if (!text || !supersedes(record, known, Date.now())) return [];
    return [{ home, record, digest, story: text, former: known?.record.ending ? [] : (known?.former ?? []) }];
  });
  // One that was taken over goes on elsewhere.
  const ended = fresh.filter(({ record }) => record.ending && !record.github?.takenBy);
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
