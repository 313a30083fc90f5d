import { setTimeout as sleep } from 'node:timers/promises';
import { commitSubject, squashBody } from '../../../model/commit-rules.ts';
import { HandrailError } from '../../../model/errors.ts';
import { describeWait, isCleared } from '../../../model/github/ci.ts';
import { obstacleToMerge } from '../../../model/github/merge-rules.ts';
import { Held } from '../../../model/hold.ts';
import { baseRefOf } from '../../../model/record.ts';
import type { Commit } from '../../../model/round.ts';
import { oneLine } from '../../../model/text.ts';
import { git } from '../../git/git.ts';
import { fetchBranches } from '../../git/remote.ts';
import { GitHubError, unreachable } from '../../github/errors.ts';
import { enqueue, readMergeability, squashMerge } from '../../github/merge.ts';
import { readSnapshot } from '../../github/snapshots.ts';
import type { LiveStory } from '../live-story.ts';
import { MOST_ATTEMPTS, notShipped, type Shipper, tryOnBase, unlessChanged } from '../shipping.ts';
import type { Outcome } from '../step.ts';
import { endIfTaken } from './claim.ts';
import { connectionOf } from './connection.ts';
import { backToCi } from './look.ts';
import { endWith, type News, readNews } from './news.ts';

const QUEUE_LAG_MS = 2000;

export const throughGitHub: Shipper = { ship, hasShipped };

/** A story must not be called cancelled while GitHub may have merged it. */
export async function requireMergeSettled(story: LiveStory): Promise<void> {
  const { due, github } = story.record;
  if (due !== 'ship' || !github?.pr?.isMergeSent) return;
  await readSnapshot(connectionOf(story).github, github.pr.id).catch((error: unknown) => {
    if (!(error instanceof HandrailError)) throw error;
    const message = `GitHub has been asked to merge ${story.story}, and may have. ${error.message}`;
    throw new HandrailError('outside', message, `When it answers again, run: handrail cancel ${story.story}`);
  });
}

/** GitHub is asked, since a crash may have come just after the merge. */
async function hasShipped(story: LiveStory): Promise<boolean> {
  const { github, pr } = connectionOf(story);
  if (pr?.state === 'open') endWith(story, await readSnapshot(github, pr.id));
  return pr?.state === 'merged';
}

/** `tried` holds the tips of the base on which the work has passed. Checks take time, so GitHub is read again after them. */
async function ship(story: LiveStory, commit: Commit, tried: string[] = []): Promise<Outcome> {
  const { record } = story;
  const { github, remote, pr } = connectionOf(story);
  const news = await readNewsOfQueue(story);
  if ('next' in news) return news.next === 'close' ? news : notShipped(story, news.result, news.next);
  const { snapshot, rules } = news;
  if (snapshot.isQueued) {
    pr.seen = snapshot.fingerprint;
    return inQueue(story);
  }
  pr.isMergeSent = undefined;
  if (pr.queuedAt === record.gates.length)
    throw new HandrailError('blocked', 'The merge queue gave the pull request back.', `See why at ${pr.url}`);
  if (snapshot.base !== record.base)
    throw new HandrailError(
      'blocked',
      `The pull request now aims at ${oneLine(snapshot.base)}.`,
      `Change its base back to ${record.base}.`,
    );

  const [mergeability, taken] = await Promise.all([
    readMergeability(github, pr.id),
    endIfTaken(story),
    fetchBranches(remote, [record.base]),
  ]);
  const held = taken ?? (await unlessChanged(story, commit)) ?? unlessGreen(story, news);
  if (held) return held;
  const obstacle = obstacleToMerge(snapshot, mergeability, rules);
  if (obstacle) throw new HandrailError('blocked', obstacle, `Settle that at ${pr.url}, then ship again.`);
  if (mergeability.status === 'UNKNOWN')
    throw new Held({ kind: 'unreachable', reason: 'GitHub has not yet worked out whether its rules allow the merge.' });

  if (snapshot.hasQueue) {
    noteMergeSent(story);
    await enqueue(github, pr.id, commit.head);
    return inQueue(story);
  }
  const tip = await git(remote.place, ['rev-parse', baseRefOf(record)]);
  if (!tried.includes(tip)) {
    if (tried.length === MOST_ATTEMPTS)
      throw new HandrailError(
        'blocked',
        `${record.base} keeps moving while the merged result is checked.`,
        'Ship again, or give it a merge queue.',
      );
    const merged = await tryOnBase(story, commit, tip);
    if ('next' in merged) return merged;
    if (merged.tree !== commit.tree) return ship(story, commit, [...tried, tip]);
  }
  if (mergeability.status === 'BEHIND')
    return notShipped(
      story,
      `${record.base} takes only branches that are up to date, so it was merged in and judged afresh.`,
      { opening: 'resume' },
    );
  return merge(story, commit);
}

/** A pull request also leaves the queue by being merged, and GitHub may show the one before the other. */
async function readNewsOfQueue(story: LiveStory): Promise<News | Outcome> {
  const news = await readNews(story);
  if ('next' in news || news.snapshot.isQueued || connectionOf(story).pr.queuedAt !== story.record.gates.length)
    return news;
  await sleep(QUEUE_LAG_MS);
  return readNews(story);
}

function inQueue(story: LiveStory): Outcome {
  connectionOf(story).pr.queuedAt = story.record.gates.length;
  story.show('shipping', "in GitHub's merge queue");
  return { next: 'ship', result: "It is in GitHub's merge queue.", awaiting: {} };
}

/** The approval outlasts a check that is merely running again. */
function unlessGreen(story: LiveStory, { snapshot, verdict }: News): Outcome | undefined {
  const { record, terms } = story;
  if (isCleared(verdict)) return undefined;
  const until = Date.parse(record.gates.at(-1)?.decided?.at ?? '') + terms.config.github.ci_timeout;
  if (verdict.state !== 'pending' || Date.now() >= until) {
    const { next, result } = backToCi(story, 'CI is no longer green, so it was read afresh.');
    return notShipped(story, result, next);
  }
  connectionOf(story).pr.seen = snapshot.fingerprint;
  const what = describeWait(verdict);
  story.show('shipping', `waiting for ${what}`);
  return {
    next: 'ship',
    result: `Waiting for ${what}. It merges when that passes.`,
    awaiting: { until: new Date(until).toISOString() },
  };
}

function noteMergeSent(story: LiveStory): void {
  story.signal.throwIfAborted();
  connectionOf(story).pr.isMergeSent = true;
  story.save();
}

async function merge(story: LiveStory, { head }: Commit): Promise<Outcome> {
  const { record } = story;
  const { github, pr } = connectionOf(story);
  noteMergeSent(story);
  const title = `${commitSubject(record)} (#${pr.number})`;
  try {
    const mergeCommit = await squashMerge(github, { number: pr.number, head, title, message: squashBody(record) });
    return endWith(story, { state: 'merged', head, mergeCommit }) as Outcome;
  } catch (error) {
    if (!(error instanceof GitHubError)) throw error;
    if (/base branch was modified|already in progress/i.test(error.said)) throw unreachable(error.said);
    // The head has moved, or an earlier request of this step has merged it.
    const outcome = await readNews(story);
    pr.isMergeSent = undefined;
    if (!('next' in outcome))
      throw new HandrailError(
        'blocked',
        `GitHub did not merge it: ${error.said}`,
        `Ship again, or merge it at ${pr.url}`,
      );
    return outcome.next === 'close' ? outcome : notShipped(story, outcome.result, outcome.next);
  }
}
