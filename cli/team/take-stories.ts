// A home's side of `build --on`.
import { git } from '../../activities/git/git.ts';
import { tipOf } from '../../activities/git/repository.ts';
import { requireIdentity } from '../../activities/git/requirements.ts';
import { readLedger } from '../../activities/ledger/read.ts';
import { appendToLedger } from '../../activities/ledger/write.ts';
import { requireNotHalted } from '../../activities/limits/halt.ts';
import { loadProject } from '../../activities/project/project.ts';
import { readRecord, recordsUnderWay } from '../../activities/state/records.ts';
import { HandrailError } from '../../model/errors.ts';
import { readyEntry } from '../../model/ledger.ts';
import type { Known } from '../../model/listing.ts';
import type { Repository } from '../../model/record.ts';
import { isAtRest } from '../../model/status.ts';
import type { Story } from '../../model/story.ts';
import type { Manner, Offer, Sent } from '../../model/team/requests.ts';
import { askWorker } from '../../workers/request-client.ts';
import { follow } from '../follow.ts';
import { buildStories } from '../hand-off.ts';
import { say } from '../output.ts';
import { termsOnRoute } from '../story-terms.ts';

/** Refuses as `build` would, if the agents, the sandbox or the right to push are missing. */
export async function offerFor(
  repository: Repository,
  { route, needs = [] }: Manner & { needs?: string[] },
): Promise<Offer> {
  requireNotHalted();
  const missing = needs.find((name) => process.env[name] === undefined);
  if (missing)
    throw new HandrailError(
      'blocked',
      `The config passes on ${missing}, which it did not join with.`,
      `Export it, and add: --env ${missing}`,
    );
  const project = await loadProject(repository);
  const { builder, parallel } = project.config.agents;
  await Promise.all([
    termsOnRoute(repository, project, route ?? { agent: builder, mode: 'local' }),
    requireIdentity(repository),
  ]);
  const busy = recordsUnderWay(repository.key).filter((record) => !isAtRest(record)).length;
  return { checkout: repository.key, slots: parallel, busy };
}

export async function buildSent(repository: Repository, stories: Sent[], manner: Manner): Promise<Known[]> {
  await dropStaleCopies(repository, stories);
  for (const sent of stories) await setOldWorkAside(repository, sent);
  await makeReady(
    repository,
    stories.map(({ story }) => story),
  );
  const sent = new Map(stories.map((each) => [each.story.id, each]));
  return buildStories(repository, [...sent.keys()], { ...manner, sent, detach: true });
}

/** Their texts were judged where they were written. */
export async function makeReady(repository: Repository, stories: Story[]): Promise<void> {
  const ledger = await readLedger(
    repository,
    stories.map(({ id }) => id),
  );
  await Promise.all(
    stories.map((story) => {
      const ready = readyEntry({ story }, ledger.stories.get(story.id) ?? [], new Date().toISOString());
      return ready && appendToLedger(repository, story.id, [ready]);
    }),
  );
}

/** A story may come back to a home that still has the copy from before it was moved away. */
async function dropStaleCopies({ key }: Repository, stories: Sent[]): Promise<void> {
  const copies = recordsUnderWay(key).filter(({ story }) => stories.some((sent) => sent.story.id === story));
  if (copies.length === 0) return;
  const taken = await askWorker('dropTaken', { repository: key }, say);
  const stale = copies.filter(({ story, stopping }) => stopping || taken.includes(story));
  await follow(stale, { until: ({ ending }) => ending !== undefined, onChange: () => {} });
}

/** It goes on from what was pushed. What this home did before the story left it is kept under another name. */
async function setOldWorkAside({ key, gitDir }: Repository, { story, moved }: Sent): Promise<void> {
  const old = readRecord(key, story.id);
  if (!old?.ending || old.branch !== moved?.branch || !(await tipOf({ gitDir }, old.branch))) return;
  await git({ gitDir }, ['branch', '--move', old.branch, `${old.branch}-left-${old.nonce.slice(0, 8)}`]);
}
