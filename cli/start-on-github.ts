import { claimStories, releaseClaims } from '../activities/git/claims.ts';
import { remoteOf } from '../activities/git/remote.ts';
import type { Branches } from '../activities/git/repository.ts';
import { gitHub } from '../activities/github/client.ts';
import { branchOnGitHub } from '../activities/project/branch-on-github.ts';
import type { Plan, Start } from '../activities/project/plan.ts';
import type { Project } from '../activities/project/project.ts';
import { readRecord } from '../activities/state/records.ts';
import { nameOnGitHub } from '../model/github/address.ts';
import type { Repository } from '../model/record.ts';
import { issueNumberOf, type Story } from '../model/story.ts';
import type { Sent } from '../model/team/requests.ts';
import type { GitHubTerms } from '../model/terms.ts';
import { claimant } from './claimant.ts';
import type { DraftOptions } from './draft.ts';
import { freezeIssue } from './issue-story.ts';
import { say } from './output.ts';

/** Claims the stories, freezes those that are issues, and finds each its branch. If one is refused, no claim is kept. */
export async function startOnGitHub(
  repository: Repository,
  project: Project,
  branches: Branches,
  starts: readonly Start[],
  options: DraftOptions & { admit(stories: Story[]): Promise<void>; sent?: Map<string, Sent> },
): Promise<Plan[]> {
  const access = project.github as GitHubTerms;
  const remote = remoteOf(repository, access.remote, access);
  const me = await claimant(repository, access);
  const earlier = new Map(starts.map(({ id }) => [id, readRecord(repository.key, id)]));
  const claims = await claimStories(
    remote,
    me,
    starts.map(({ id }) => ({
      story: id,
      turn: earlier.get(id)?.nonce ?? '',
      takenFrom: options.sent?.get(id)?.moved?.from,
    })),
  );
  // Another command here may have started one with the same claim.
  const release = (ids: string[]) =>
    releaseClaims(
      remote,
      [...claims].filter(
        ([id]) => ids.includes(id) && readRecord(repository.key, id)?.nonce === earlier.get(id)?.nonce,
      ),
    );

  const withStory = async (start: Start) => {
    if (!issueNumberOf(start.id) || options.sent?.has(start.id)) return start;
    const { story, runs, warnings } = await freezeIssue(repository, project, start.id, {
      ...options,
      keepsReadyText: true,
    });
    for (const warning of warnings) say(warning);
    return { ...start, story, runs };
  };
  const withBranch = async (start: Start): Promise<Plan> => {
    const { id, handOff } = start;
    const ownLast = earlier.get(id)?.handOff ?? 0;
    const place = await branchOnGitHub(gitHub(access), remote, branches, {
      story: start.story as Story,
      handOff,
      ownLast,
      isEpic: start.isEpic,
      movedWith: options.sent?.get(id)?.moved?.branch,
    });
    if ('shipped' in place) return { id, notices: [], action: 'none', status: place.shipped };
    const { goesOn, ...where } = place;
    if (goesOn?.url) say(`${id} has a pull request that was left open. It goes on from there: ${goesOn.url}`);
    const github = {
      origin: nameOnGitHub(access),
      remote: remote.name,
      claim: claims.get(id) as string,
      issue: issueNumberOf(id),
      requests: [],
    };
    return { ...start, ...where, github, ...(goesOn && { goesOnFrom: goesOn.from, opening: 'pushed' }) };
  };

  try {
    const ready: Start[] = [];
    // One at a time, since each may ask a question.
    for (const start of starts) ready.push(await withStory(start));
    await options.admit(ready.map(({ story }) => story as Story));
    const plans = await Promise.all(ready.map(withBranch));
    await release(plans.flatMap(({ id, action }) => (action === 'start' ? [] : id)));
    return plans;
  } catch (error) {
    await release([...claims.keys()]).catch(() => {});
    throw error;
  }
}
