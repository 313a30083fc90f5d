import { HandrailError } from '../../model/errors.ts';
import { Held } from '../../model/hold.ts';
import { lastSeenBase } from '../../model/status.ts';
import { GitError } from '../git/git.ts';
import { repositoryPlace } from '../git/pool.ts';
import { baseIsGone, tipOf } from '../git/repository.ts';
import { storageHold } from '../git/storage.ts';
import type { LiveStory } from './live-story.ts';

/** Without a sandbox, a run may itself delete its worktree, and would each time. */
const MOST_SPOILT_RUNS = 3;

/** A full disk or a missing repository shows as any error at all. This gives the hold in its place. */
export function withStorageBlamed(story: LiveStory, error: unknown): unknown {
  const held = story.signal.aborted ? undefined : storageHold(story.repository);
  if (!(error instanceof Held)) return held ?? error;
  const spoilt = story.interruptions.filter((kind) => kind === 'storage').length;
  return error.hold.kind === 'storage' && error.afterwards && !held && spoilt >= MOST_SPOILT_RUNS
    ? new HandrailError('blocked', `${error.message} That keeps happening.`, '')
    : error;
}

/** Git's own words for a base that was deleted name neither that nor the way back. */
export async function withBaseBlamed(story: LiveStory, error: unknown): Promise<unknown> {
  const { record } = story;
  if (!(error instanceof GitError) || record.github || record.repair) return error;
  const isThere = await tipOf(repositoryPlace(story), record.base).catch(() => true);
  return isThere ? error : baseIsGone(record.base, lastSeenBase(record));
}
