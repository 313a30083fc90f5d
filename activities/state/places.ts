// Ties a repository to its state, wherever it moves: its git directory holds its key, and its state says where it is.
import { join } from 'node:path';
import { errorCode } from '../../model/errors.ts';
import { mainRootOf, movedRepository, type Place } from '../../model/place.ts';
import type { Repository } from '../../model/record.ts';
import { readJson, writeJson } from './files.ts';
import { homeId, inHome } from './home.ts';

const placePath = (key: string) => inHome('repositories', key, 'place.json');
const markPath = (gitDir: string) => join(gitDir, `handrail-${homeId()}`);

/** Where the repository was last seen. One that has had no story or loop has no place. */
export const readPlace = (key: string) => readJson<Place>(placePath(key));

export function markedKey(gitDir: string): string | undefined {
  try {
    const key = readJson<string>(markPath(gitDir));
    return typeof key === 'string' && /^[\w-]+$/.test(key) ? key : undefined;
  } catch (error) {
    // This process is short of something, which says nothing of the repository.
    if (['EMFILE', 'ENFILE', 'ENOMEM'].includes(errorCode(error) ?? '')) throw error;
    return undefined;
  }
}

export function notePlace(repository: Repository): void {
  const { key, gitDir } = repository;
  if (markedKey(gitDir) !== key) writeJson(markPath(gitDir), key);
  if (readPlace(key)?.gitDir !== gitDir)
    writeJson(placePath(key), { root: mainRootOf(repository), gitDir } satisfies Place);
}

/** Where the repository is now, if that is not where `repository` says. */
export function movedTo({ key, gitDir }: Repository): Place | undefined {
  const place = readPlace(key);
  return place?.gitDir === gitDir ? undefined : place;
}

export function whereNow(repository: Repository): Repository {
  const place = movedTo(repository);
  return place ? movedRepository(repository, place) : repository;
}

/** It is not there, or another has taken its place. */
export function isMissing({ key, gitDir }: Pick<Repository, 'key' | 'gitDir'>): boolean {
  return markedKey(gitDir) !== key && readPlace(key) !== undefined;
}
