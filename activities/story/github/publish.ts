import { commitSubject } from '../../../model/commit-rules.ts';
import { HandrailError } from '../../../model/errors.ts';
import { description } from '../../../model/github/posts.ts';
import type { StoryRef } from '../../../model/record.ts';
import type { Commit } from '../../../model/round.ts';
import { currentRound } from '../../../model/status.ts';
import { clip, shortCommit } from '../../../model/text.ts';
import { fetchBranches, remoteTipOf, updateRefs, uploadLargeFiles } from '../../git/remote.ts';
import { isAncestor } from '../../git/repository.ts';
import { openPullRequest } from '../../github/pull-requests.ts';
import { readSnapshot } from '../../github/snapshots.ts';
import { writeLedger } from '../ledger.ts';
import type { LiveStory } from '../live-story.ts';
import { takeRoundStep } from '../step.ts';
import { endIfTaken } from './claim.ts';
import { connectionOf } from './connection.ts';
import { endWith, PERSON_PUSHED } from './news.ts';

const MAX_TITLE = 256;

/** Pushes the commit that passed the checks, and sees that it has a pull request. */
export const publish = (ref: StoryRef) =>
  takeRoundStep(ref, 'publish', async (story) => {
    const { record, terms } = story;
    const { github, publication } = connectionOf(story);
    const round = currentRound(record);
    const { head } = round.commit as Commit;
    if (record.chain && !round.pushing?.isApproved)
      throw new HandrailError('blocked', 'No approval fits this push.', '');
    story.show('publishing');
    // A push to a pull request that has ended would reach nobody, or bring its branch back.
    const [snapshot, taken] = await Promise.all([
      publication.pr && readSnapshot(github, publication.pr.id),
      endIfTaken(story),
    ]);
    const ended = taken ?? (snapshot && endWith(story, snapshot));
    if (ended) return ended;
    if (!(await push(story, head))) return PERSON_PUSHED;

    publication.pushed = head;
    if (!publication.pr) {
      story.signal.throwIfAborted();
      const { id, number, url } = await openPullRequest(github, {
        head: record.branch,
        base: record.base,
        title: clip(commitSubject(record), MAX_TITLE),
        body: description(record, terms.story, terms.secrets),
      });
      publication.pr = { id, number, url, state: 'open' };
    }
    setImmediate(() => writeLedger(record));
    return { next: 'ci', result: `${shortCommit(head)} is on ${publication.pr.url}` };
  });

/** Only ever moves the branch forward, from where it was last seen. False means that it holds work that `head` lacks. */
async function push(story: LiveStory, head: string): Promise<boolean> {
  const { remote, publication } = connectionOf(story);
  const { branch } = story.record;
  const from = publication.pushed;
  if (from && !(await isAncestor(remote.place, from, head))) return false;
  await uploadLargeFiles(remote, head);
  story.signal.throwIfAborted();
  if (await updateRefs(remote, [{ ref: `refs/heads/${branch}`, from, to: head }])) return true;

  await fetchBranches(remote, [branch]);
  const tip = await remoteTipOf(remote, branch);
  // An earlier request, whose reply was lost, may have put it there.
  if (tip && tip !== from) return tip === head;
  // The branch was deleted, or the remote failed to write it.
  if (await updateRefs(remote, [{ ref: `refs/heads/${branch}`, from: tip, to: head }])) return true;
  throw new HandrailError('outside', `${remote.name} did not take the push to ${branch}.`, '');
}
