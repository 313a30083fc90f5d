import { setTimeout as sleep } from 'node:timers/promises';
import { readAway } from '../../activities/team/away.ts';
import { HandrailError } from '../../model/errors.ts';
import type { AwayRecord, StoryRecord } from '../../model/record.ts';
import { isPlaceHolder, seenFrom } from '../../model/team/away.ts';
import { listenerFor } from './listen.ts';

const WAIT_MS = 20_000;

/** Follows stories on other homes until `until` holds for each, or its home falls silent. */
export async function followAway(
  initial: AwayRecord[],
  until: (record: StoryRecord) => boolean,
  onChange: (records: StoryRecord[]) => void,
): Promise<void> {
  const repository = initial[0]?.repository;
  const listener = repository && (await listenerFor(repository));
  if (!listener) return;
  const reread = ({ story, home }: AwayRecord) => {
    const away = readAway(repository.key, story);
    if (away) return seenFrom(repository, away);
    throw new HandrailError(
      'blocked',
      `${home.name} does not have ${story}.`,
      `Run: handrail build ${story} --on ${home.name}`,
    );
  };
  const homes = new Map(initial.map(({ home }) => [home.id, { id: home.id, name: home.name }]));
  await Promise.all(
    [...homes.values()].map(async (home) => {
      const own = initial.filter((record) => record.home.id === home.id);
      for (let waitMs = 0; ; waitMs = WAIT_MS) {
        await listener.hear(home, waitMs);
        const records = own.map(reread);
        onChange(records);
        if (records.every((now) => until(now) || now.hold?.kind === 'home-gone' || now.home?.id !== home.id)) return;
        // Its home answers at once for as long as it does not have the story.
        if (records.some(isPlaceHolder)) await sleep(500);
      }
    }),
  );
}
