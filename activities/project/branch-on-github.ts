import { digestOf } from '../../model/digest.ts';
import { builtFrom } from '../../model/github/posts.ts';
import { type StoryStatus, unbuiltStatus } from '../../model/status.ts';
import { branchOf, type Story } from '../../model/story.ts';
import { fetchBranches, type Remote, remoteTipOf } from '../git/remote.ts';
import type { Branches } from '../git/repository.ts';
import type { GitHub } from '../github/client.ts';
import { findPullRequest } from '../github/pull-requests.ts';

interface Start {
  story: Story;
  /** The number that the hand-off would have, by what is known here. */
  handOff: number;
  /** The number of the last hand-off from this state folder. */
  ownLast: number;
  isEpic?: boolean;
  /** The branch that it had on a home that has gone, perhaps between its push and its pull request. */
  movedWith?: string;
}

export type Place =
  { handOff: number; branch: string; goesOn?: { from: string; url?: string } } | { shipped: StoryStatus };

/** Finds a story its branch. GitHub may know of a hand-off that this clone does not: one that was merged, or left open. */
export async function branchOnGitHub(
  github: GitHub,
  remote: Remote,
  { tips }: Branches,
  { story, handOff, ownLast, isEpic, movedWith }: Start,
): Promise<Place> {
  for (let number = 1; ; number++) {
    const branch = branchOf(story, number, isEpic);
    const [pr] = await Promise.all([findPullRequest(github, branch), number === 1 && fetchBranches(remote, [branch])]);
    const tip = await remoteTipOf(remote, branch);
    const origin = builtFrom(pr?.body ?? '');
    if (pr?.state === 'merged' && origin.digest === digestOf(story)) {
      const status = unbuiltStatus(story.id, story.title, 'shipped');
      return { shipped: { ...status, branch, pr: { number: pr.number, url: pr.url } } };
    }
    if (pr?.state === 'open' && origin.story === story.id && tip && (number > ownLast || branch === movedWith))
      return { handOff: Math.max(number, handOff), branch, goesOn: { from: tip, url: pr.url } };
    if (!pr && tip && branch === movedWith)
      return { handOff: Math.max(number, handOff), branch, goesOn: { from: tip } };
    if (number >= handOff && !pr && !tip && !tips.has(branch)) return { handOff: number, branch };
  }
}
