import { latestSubmission } from '../../model/chat/chat.ts';
import { HandrailError } from '../../model/errors.ts';
import { baseRefOf } from '../../model/record.ts';
import type { Commit } from '../../model/round.ts';
import { shortCommit } from '../../model/text.ts';
import { commitTree } from '../git/commit.ts';
import { git } from '../git/git.ts';
import { giveWay } from '../git/give-way.ts';
import { advanceBase } from '../git/merge.ts';
import { repositoryPlace } from '../git/pool.ts';
import { baseIsGone, checkoutOf, isAncestor, tipOf } from '../git/repository.ts';
import type { LiveStory } from './live-story.ts';
import { MOST_ATTEMPTS, type Shipper, squashMessage, tryOnBase, unlessChanged } from './shipping.ts';
import type { Outcome } from './step.ts';

export const toLocalBranch: Shipper = { ship, hasShipped };

/** Whether the base holds the squashed commit. Git is asked, since a crash may have come just after the merge. */
async function hasShipped(story: LiveStory): Promise<boolean> {
  const { squash } = story.record;
  return squash !== undefined && isAncestor(repositoryPlace(story), squash, baseRefOf(story.record));
}

async function ship(story: LiveStory, commit: Commit): Promise<Outcome> {
  const { record } = story;
  for (let attempt = 0; !(await hasShipped(story)); attempt++) {
    if (attempt === MOST_ATTEMPTS) throw new HandrailError('blocked', `${record.base} keeps moving.`, 'Ship again.');
    const sentBack = (await unlessChanged(story, commit)) ?? (await squashOntoBase(story, commit));
    if (sentBack) return sentBack;
  }
  return { next: 'close', result: `Shipped to ${record.base} as ${shortCommit(record.squash ?? '')}.` };
}

/** Returns an outcome only if the work must go round again. */
async function squashOntoBase(story: LiveStory, commit: Commit): Promise<Outcome | undefined> {
  const { record } = story;
  const { base } = record;
  const place = repositoryPlace(story);
  const tip = await tipOf(place, base);
  if (!tip) throw baseIsGone(base, commit.fork);
  const tried = await tryOnBase(story, commit, tip);
  if ('next' in tried) return tried;
  // Someone has merged this work by hand.
  if (tried.tree === (await git(place, ['rev-parse', `${tip}^{tree}`]))) {
    record.squash = tip;
    return undefined;
  }

  const squash = await commitTree(story, tried.tree, [tip], squashMessage(story));
  story.signal.throwIfAborted();
  record.squash = squash;
  story.save();
  const submitted = latestSubmission(record);
  const checkout = submitted && (await checkoutOf(place, base));
  if (checkout && (await tipOf(place, base)) === tip) await giveWay(checkout, submitted.tree, squash);
  await advanceBase(place, base, tip, squash);
  return undefined;
}
