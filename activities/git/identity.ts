import { basename, dirname } from 'node:path';
import { sha256 } from '../../model/digest.ts';
import { mainRootOf, type Place } from '../../model/place.ts';
import type { Repository } from '../../model/record.ts';
import { homeId } from '../state/home.ts';
import { isMissing, markedKey, readPlace } from '../state/places.ts';

/** A repository keeps its key when it moves. A copy gets its own, as does a new one in an old one's folder. */
export async function identified(here: Place): Promise<Repository> {
  const { gitDir } = here;
  // First, since a repository is marked before its key is taken.
  const free = freeKey(gitDir);
  const key = markedKey(gitDir);
  const last = key && readPlace(key);
  if (!key || !last) return { key: free, ...here };
  if (last.gitDir === gitDir) return { key, ...here };
  if (!isMissing({ key, ...last })) return { key: free, ...here };
  (await import('./moved.ts')).noteMove({ key, ...here }, last.root, mainRootOf(here));
  return { key, ...here };
}

function freeKey(gitDir: string): string {
  const name = basename(basename(gitDir) === '.git' ? dirname(gitDir) : gitDir).replace(/[^\w-]+/g, '-');
  for (let salt = ''; ; salt += '+') {
    const key = `${name.slice(0, 40)}-${sha256(homeId() + gitDir + salt).slice(0, 8)}`;
    if (!readPlace(key)) return key;
  }
}
