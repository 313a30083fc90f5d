import { HandrailError } from '../../model/errors.ts';
import { Held } from '../../model/hold.ts';
import { baseRefOf } from '../../model/record.ts';
import { lastSeenBase } from '../../model/status.ts';
import { shellWord, shortCommit } from '../../model/text.ts';
import { GitError } from '../git/git.ts';
import { repositoryPlace } from '../git/pool.ts';
import { baseIsGone, sharesHistory, tipOf } from '../git/repository.ts';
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

/** Git's own words for a base that was deleted, or rewritten from its root, name neither that nor the way on. */
export async function withBaseBlamed(story: LiveStory, error: unknown): Promise<unknown> {
  const { record } = story;
  if (!(error instanceof GitError) || record.github || record.repair) return error;
  return (await troubleWithBase(story).catch(() => undefined)) ?? error;
}

async function troubleWithBase(story: LiveStory): Promise<HandrailError | undefined> {
  const { record } = story;
  const { base, worktree } = record;
  const place = repositoryPlace(story);
  const lastSeen = lastSeenBase(record);
  if (!(await tipOf(place, base))) return baseIsGone(base, lastSeen);
  const tip = await tipOf(place, record.branch);
  if (!worktree || !tip || (await sharesHistory(place, baseRefOf(record), tip))) return undefined;
  return new HandrailError(
    'blocked',
    `${base} was rewritten, and shares no history with ${record.branch}.`,
    `Run: git -C ${shellWord(worktree)} rebase --onto ${shellWord(base)} ${shortCommit(lastSeen)} && handrail retry ${record.story} --mine`,
  );
}
