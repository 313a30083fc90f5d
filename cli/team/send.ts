import { readLedger } from '../../activities/ledger/read.ts';

import { recordsUnderWay } from '../../activities/state/records.ts';
import { awayUnderWay, forgetAway, readAway, writeAway } from '../../activities/team/away.ts';
import { keep, markSilence } from '../../activities/team/heard.ts';
import { requireMembership } from '../../activities/team/state.ts';
import { inWaves } from '../../model/dependencies.ts';
import { digestOf } from '../../model/digest.ts';
import type { LedgerEntry } from '../../model/ledger.ts';
import type { Known } from '../../model/listing.ts';
import type { Repository } from '../../model/record.ts';
import { statusOf } from '../../model/status.ts';
import { type Away, placeHolder, seenFrom } from '../../model/team/away.ts';
import { place } from '../../model/team/placement.ts';
import type { Input, Sent } from '../../model/team/requests.ts';
import { listed } from '../../model/text.ts';
import { say } from '../output.ts';
import { askHome, SilentHome } from './ask.ts';
import { type Bid, gatherBids, type Sending } from './bids.ts';
import { buildSent } from './take-stories.ts';

/** A payload has a limit, and a story's text may be long. */
const MOST_BYTES_AT_ONCE = 512 * 1024;

/** Hands stories to homes that can build them, and returns each as it stands then. This home builds in this checkout. */
export async function sendStories(sending: Sending, stories: Sent[]): Promise<Known[]> {
  const { repository, route, pipeline } = sending;
  const bids = await gatherBids(sending);
  const underWay = awayUnderWay(repository.key).map(({ record, home }) => [record.story, home.id] as const);
  const { id: self } = requireMembership();
  const here = recordsUnderWay(repository.key).map(({ story }) => [story, self] as const);
  const homes = place(
    stories.map(({ story }) => story),
    bids,
    new Map([...here, ...underWay]),
  );
  const results = await Promise.allSettled(
    [...bids.values()].map(async (bid) => {
      const own = stories.filter(({ story }) => homes.get(story.id) === bid.home.id);
      if (own.length === 0) return [];
      say(`Sending ${listed(own.map(({ story }) => story.id))} to ${bid.home.name}…`);
      if (bid.checkout !== repository.key) return sendTo(sending, bid, own);
      const known = await buildSent(repository, own, { route, pipeline });
      for (const { story } of own) forgetAway(repository.key, story.id);
      return known;
    }),
  );
  return results.flatMap((result) => {
    if (result.status === 'rejected') throw result.reason;
    return result.value;
  });
}

async function sendTo(sending: Sending, { home: { id, name }, checkout }: Bid, stories: Sent[]): Promise<Known[]> {
  const { repository, project, shared, route, pipeline } = sending;
  const home = { id, name };
  const known: Known[] = [];
  for (const batch of await inBatches(repository, stories)) {
    const before = batch.stories.map(({ story }) => readAway(repository.key, story.id));
    const builder = route?.agent ?? project.config.agents.builder;
    for (const { story, moved } of batch.stories) {
      const record = {
        ...placeHolder(story, checkout, project.base, builder, new Date().toISOString()),
        branch: moved?.branch ?? '',
      };
      writeAway(repository.key, {
        home,
        record,
        digest: '',
        config: shared.config,
        story,
        former: moved?.from.filter((each) => each !== checkout) ?? [],
      });
    }
    const taken = await askHome(home, 'build', { ...shared, route, pipeline, ...batch }).catch((error: unknown) => {
      if (error instanceof SilentHome) markSilence(repository.key, home, true);
      else restore(repository, batch.stories, before);
      throw error;
    });
    const records = taken.flatMap(({ record }) => (record && !record.ending ? record : []));
    await keep(
      repository,
      home,
      records.map((record) => ({ record, digest: digestOf(record) })),
    );
    for (const { status, record } of taken) {
      const away = record && !record.ending && readAway(repository.key, status.story);
      const seen = away && seenFrom(repository, away);
      if (!seen) forgetAway(repository.key, status.story);
      known.push(seen ? { status: statusOf(seen), record: seen } : { status });
    }
  }
  return known;
}

function restore({ key }: Repository, stories: Sent[], before: (Away | undefined)[]): void {
  for (const { story } of stories) forgetAway(key, story.id);
  for (const away of before) if (away) writeAway(key, away);
}

/** Each story goes with its part of the ledger and that of the stories that it needs, and after them. */
async function inBatches(repository: Repository, stories: Sent[]) {
  const idsOf = ({ story }: Sent) => [story.id, ...(story.dependsOn ?? [])];
  const all = stories.flatMap(idsOf);
  const ledger = (await readLedger(repository, all)).stories;
  const waves = inWaves(new Map(stories.map(({ story }) => [story.id, story.dependsOn ?? []])), all);
  const places = new Map(('problem' in waves ? [] : waves.value.flat()).map((id, place) => [id, place]));
  const placeOf = ({ story }: Sent) => places.get(story.id) ?? 0;
  const batches: Pick<Input<'build'>, 'stories' | 'ledger'>[] = [];
  let bytes = Infinity;
  for (const sent of stories.toSorted((a, b) => placeOf(a) - placeOf(b))) {
    const entries = idsOf(sent).map((id): [string, LedgerEntry[]] => [id, ledger.get(id) ?? []]);
    const size = JSON.stringify([sent, entries]).length;
    if (bytes + size > MOST_BYTES_AT_ONCE) {
      batches.push({ stories: [], ledger: [] });
      bytes = 0;
    }
    bytes += size;
    batches.at(-1)?.stories.push(sent);
    batches.at(-1)?.ledger.push(...entries);
  }
  return batches;
}
