// What becomes of stored paths when a repository moves.
import { basename, dirname } from 'node:path';
import type { Repository, StoryRecord } from './record.ts';
import { isWithin } from './sandbox.ts';
import type { Means } from './terms.ts';
import { shellWord } from './text.ts';

/** A repository's main checkout and its git directory. */
export type Place = Pick<Repository, 'root' | 'gitDir'>;

export const mainRootOf = ({ root, gitDir }: Place) => (basename(gitDir) === '.git' ? dirname(gitDir) : root);

/** Gives a path in the repository its new place. Any other path stays, as does one that has it already. */
function moving(from: Place, to: Place): (path: string) => string {
  const pairs = [
    [from.gitDir, to.gitDir],
    [mainRootOf(from), to.root],
  ] as const;
  return (path) => {
    const pair = pairs.find(([old, now]) => isWithin(path, old) && !(isWithin(now, old) && isWithin(path, now)));
    return pair ? pair[1] + path.slice(pair[0].length) : path;
  };
}

export function movedRepository(repository: Repository, to: Place): Repository {
  return { ...repository, root: moving(repository, to)(repository.root), gitDir: to.gitDir };
}

export function movedRecord({ repository, chat }: StoryRecord, to: Place): Pick<StoryRecord, 'repository' | 'chat'> {
  return {
    repository: movedRepository(repository, to),
    chat: chat && { ...chat, checkout: moving(repository, to)(chat.checkout) },
  };
}

/** What was hidden from runs stays hidden, and the user's hooks, filters and programs are still found. */
export function movedMeans<Given extends Means>(means: Given, from: Place, to: Place): Given {
  const move = moving(from, to);
  const { env, gitEnv, gitSettings, gitConfigs, hooks, sandbox } = means;
  const inLists = (lists: Means['env']) =>
    Object.fromEntries(Object.entries(lists).map(([name, list]) => [name, list.split(':').map(move).join(':')]));
  const inSetting = (setting: string) =>
    setting
      .replace(`cd ${shellWord(from.root)} `, () => `cd ${shellWord(move(from.root))} `)
      .replace(/(?<=^gpg\.[^=]*=).*/, move);
  return {
    ...means,
    env: inLists(env),
    gitEnv: inLists(gitEnv),
    gitSettings: gitSettings.map(inSetting),
    gitConfigs: gitConfigs.map(move),
    hooks: {
      ...hooks,
      preCommit: hooks.preCommit && move(hooks.preCommit),
      commitMsg: hooks.commitMsg && move(hooks.commitMsg),
    },
    sandbox: sandbox && { ...sandbox, writable: sandbox.writable.map(move), hidden: sandbox.hidden.map(move) },
  };
}
