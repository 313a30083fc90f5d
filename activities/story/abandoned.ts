// What a repository that was deleted has left in the state folder.
import { existsSync, renameSync } from 'node:fs';
import { basename } from 'node:path';
import type { Repository } from '../../model/record.ts';
import { forgetPool, poolOf } from '../git/pool.ts';
import { listApplied } from '../loops/state.ts';
import { makeFolder, remove } from '../state/files.ts';
import { inHome } from '../state/home.ts';
import { isMissing, readPlace } from '../state/places.ts';
import { inRepositoryState, recordsUnderWay, repositoryKeys } from '../state/records.ts';

export interface Abandoned extends Repository {
  stories: string[];
  loops: string[];
  /** Closing them takes the repository's remote. */
  pullRequests: string[];
}

export function abandonedRepositories(): Abandoned[] {
  return repositoryKeys().flatMap((key) => {
    const place = readPlace(key);
    if (!place || !isMissing({ key, ...place })) return [];
    const records = recordsUnderWay(key);
    const pullRequests = records.flatMap(({ github }) => github?.pr?.url ?? []);
    return {
      key,
      ...place,
      pullRequests,
      stories: records.map(({ story }) => story),
      loops: listApplied(key).map(({ loop }) => loop.name),
    };
  });
}

/** Removes a repository's state, but for its builders' files, which may be the only copy of some work. Says where they are. */
export function removeState(repository: Repository): string[] {
  const builders = poolOf(repository).filter(({ use, path }) => use === 'agent' && existsSync(path));
  const kept = builders.map(({ path, job }) => {
    const target = inHome('kept', repository.key, `${job.replace(/\W+/g, '-')}-${basename(path)}`);
    makeFolder(inHome('kept', repository.key));
    renameSync(path, target);
    return target;
  });
  remove(inRepositoryState(repository.key));
  forgetPool(repository);
  return kept;
}
