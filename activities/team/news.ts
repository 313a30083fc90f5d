import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { digestOf } from '../../model/digest.ts';
import type { StoryRecord } from '../../model/record.ts';
import { ABSENT, type Input, type News } from '../../model/team/requests.ts';
import { inOrder } from '../../model/text.ts';
import { isId, readRecord, repositoryKeys } from '../state/records.ts';
import { changes, LiveStory } from '../story/live-story.ts';
import { arriving } from './errand.ts';

/** Half of what a payload holds. */
const MOST_BYTES = 1024 * 1024;
const BURST_MS = 150;

changes.setMaxListeners(0);

/** How this home's stories in a repository differ from what the asker knows. */
export async function news(input: Input<'news'>): Promise<News> {
  const signal = AbortSignal.timeout(input.waitMs);
  for (;;) {
    const found = differences(input);
    if (found.changed.length + found.unknown.length > 0 || input.waitMs === 0 || signal.aborted) return found;
    await once(changes, 'saved', { signal }).then(
      () => sleep(BURST_MS),
      () => {},
    );
  }
}

function differences({ origin, except, known }: Input<'news'>): News {
  const isWanted = (record: StoryRecord | undefined): record is StoryRecord =>
    record?.github?.origin === origin && record.repository.key !== except;
  const here = new Map<string, Omit<News['changed'][number], 'digest'>>(
    LiveStory.all()
      .filter(({ record }) => isWanted(record) && !record.ending)
      .map(({ record, terms }) => [record.story, { record, story: terms.story }]),
  );
  const digests = new Map(known);
  const unknown: string[] = [];
  const isArriving = arriving(origin);
  const keys = repositoryKeys();
  for (const [story, digest] of digests) {
    if (here.has(story) || isArriving.has(story) || !isId(story)) continue;
    const records = keys.map((key) => readRecord(key, story)).filter(isWanted);
    const record = records.sort((a, b) => inOrder(a.startedAt, b.startedAt)).at(-1);
    if (record) here.set(story, { record });
    else if (digest !== ABSENT) unknown.push(story);
  }

  const changed: News['changed'] = [];
  let bytes = 0;
  for (const [story, found] of here) {
    const digest = digestOf(found.record);
    if (digests.get(story) === digest) continue;
    bytes += JSON.stringify(found).length;
    if (bytes > MOST_BYTES && changed.length > 0) return { changed, unknown, hasMore: true };
    changed.push({ ...found, digest });
  }
  return { changed, unknown, hasMore: false };
}
