import { commitSubject } from '../../model/commit-rules.ts';
import { baseRefOf } from '../../model/record.ts';
import { lastSeenBase, latestCommit } from '../../model/status.ts';
import { commitAll } from '../git/commit.ts';
import { describeBranch, describeLoneCommit } from '../git/diff.ts';
import { git } from '../git/git.ts';
import { placeOf, repositoryPlace, type Worktree } from '../git/pool.ts';
import { isAncestor, sharesHistory } from '../git/repository.ts';
import { submoduleEdits } from '../git/submodules.ts';
import { readHistory, scanCommits, scanHistory } from '../secrets/scan.ts';
import type { LiveStory } from './live-story.ts';

/** Commits, then takes back any commit that adds a secret, since its history would be published too. The edits stay. */
export async function commitWithoutSecrets(
  story: LiveStory,
  worktree: Worktree,
  message: string,
  { branch = story.record.branch, unsigned = false, base = baseRefOf(story.record) } = {},
) {
  const { record, terms } = story;
  const place = repositoryPlace(story);
  const published = record.github?.pushed;
  await commitAll(story, worktree, { branch, message, unsigned });
  const tip = `refs/heads/${branch}`;
  const history = published || latestCommit(record) ? '' : await readHistory(place, tip, [base]);
  const lone = describeLoneCommit(history);
  const { commit, paths } = lone ?? (await describeBranch(place, tip, base));
  const sought = [terms.secrets, terms.config.secrets.allow] as const;
  const leaks = await (lone
    ? scanHistory(history, ...sought)
    : scanCommits(place, { ...commit, published }, ...sought));
  if (leaks[0]) {
    // Going back past a merge of the base would make the base's changes look like the story's. What is pushed stays.
    let target = `${leaks[0].commit}^`;
    for (const floor of [commit.fork, published ?? []].flat())
      if (!(await isAncestor(place, floor, target))) target = floor;
    await git(placeOf(story, worktree), ['reset', '--quiet', '--soft', target]);
  }
  return { commit, paths, leaks };
}

/** Keeps work that is being given up, and says whether all of it is now on the branch. */
export async function commitUnfinished(story: LiveStory, worktree: Worktree, branch: string): Promise<boolean> {
  const message = `${commitSubject(story.record)} (unfinished, not checked)`;
  const baseRef = baseRefOf(story.record);
  const hasBase = await sharesHistory(repositoryPlace(story), baseRef, `refs/heads/${branch}`);
  const base = hasBase ? baseRef : lastSeenBase(story.record);
  // Unsigned, so that a signer that does not answer cannot keep the work out of git.
  const { leaks } = await commitWithoutSecrets(story, worktree, message, { branch, unsigned: true, base });
  return leaks.length === 0 && (await submoduleEdits(story, worktree)).length === 0;
}
