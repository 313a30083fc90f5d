import { awayUnderWay, forgetAway, readAway } from '../../activities/team/away.ts';
import { keep, markSilence } from '../../activities/team/heard.ts';
import { HandrailError, messageOf } from '../../model/errors.ts';
import { nameOnGitHub } from '../../model/github/address.ts';

import type { Repository } from '../../model/record.ts';
import { isOnItsWay } from '../../model/team/away.ts';
import { ABSENT } from '../../model/team/requests.ts';
import type { Home } from '../../model/team/team.ts';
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
    await keep(repository, home, news.changed);
    const told = [
      ...news.unknown.map((story) => [story, ABSENT] as const),
      ...news.changed.map(({ record, digest }) => [record.story, digest] as const),
    ];
    for (const [story, digest] of told) {
      const away = readAway(key, story);
      const isOurs = away?.home.id === home.id;
      if (isOurs && isOnItsWay(away, Date.now())) continue;
      said.set(story, digest);
      if (isOurs && digest === ABSENT) forgetAway(key, story);
    }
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

  return { hear, hearAll };
}
