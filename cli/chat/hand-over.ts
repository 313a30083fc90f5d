import { activeIn, checkoutAround } from '../../activities/chat/checkout.ts';
import { workIn } from '../../activities/chat/work.ts';
import { loadProject } from '../../activities/project/project.ts';
import { reread } from '../../activities/state/records.ts';
import type { Route } from '../../model/cloud.ts';
import { HandrailError } from '../../model/errors.ts';
import { type Repository, refOf, type StoryRecord } from '../../model/record.ts';
import { listed } from '../../model/text.ts';
import { askWorker } from '../../workers/request-client.ts';
import { withGates } from '../gates/terms.ts';
import { say } from '../output.ts';
import { termsOnRoute } from '../story-terms.ts';
import { termsOf } from './active.ts';
import { refreshContext } from './context.ts';
import { submissionOf } from './submission.ts';

/** Gives a story that waits for its chat to another builder, which goes on from the checkout's work. */
export async function handOver(
  repository: Repository,
  record: StoryRecord,
  route: Route | undefined,
): Promise<StoryRecord> {
  const { story: id, chat } = record;
  const { story, config } = termsOf(record);
  if (!route)
    throw new HandrailError(
      'blocked',
      `${id} is being built in a chat, in ${chat?.checkout}.`,
      `To hand in that work: handrail story advance\nTo give it to a builder: handrail build ${id} --delegate ${config.agents.builder} --local`,
    );
  const project = await loadProject(repository, { underWay: record });
  const plain = await (await termsOnRoute(repository, project, route))(story);
  const terms = record.chain ? await withGates(repository, project, plain) : plain;
  const checkout = checkoutAround(chat?.checkout ?? repository.root);
  const active = checkout && activeIn(checkout);
  const work = active?.record.nonce === record.nonce ? await workIn(active) : undefined;
  const submission = active && work?.paths.length ? await submissionOf(active, work) : undefined;
  if (submission)
    say(`It goes on from your changes to ${listed(work?.paths ?? [])}, which also stay in your checkout.`);
  await askWorker('handOver', { ref: refOf(record), terms, submission }, say);
  if (checkout) refreshContext(checkout);
  return reread(record);
}
