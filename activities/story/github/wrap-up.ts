// What is left to do on GitHub when a story ends. It is kept in a file, so that neither a crash nor an outage loses it.

import { setTimeout as sleep } from 'node:timers/promises';
import { spentBranches } from '../../../model/cloud.ts';
import type { Environment } from '../../../model/environment.ts';
import type { Publication } from '../../../model/github/pull-request.ts';
import type { StoryRecord } from '../../../model/record.ts';
import type { GitHubTerms } from '../../../model/terms.ts';
import { releaseClaims, rivalFor } from '../../git/claims.ts';
import { fetchBranches, type Remote, remoteOf, remoteTipOf, updateRefs } from '../../git/remote.ts';
import { isAmong } from '../../git/repository.ts';
import { gitHub } from '../../github/client.ts';
import { GitHubError } from '../../github/errors.ts';
import { closeIssue } from '../../github/issues.ts';
import { persistently } from '../../github/persistently.ts';
import { closePullRequest, findPullRequest } from '../../github/pull-requests.ts';
import { inTurn } from '../../runner/turns.ts';
import { jsonFilesIn, readJson, remove, writeJson } from '../../state/files.ts';
import { whereNow } from '../../state/places.ts';
import { readRecord, wrapUpPath, wrapUpsFolder } from '../../state/records.ts';
import type { LiveStory } from '../live-story.ts';
import { writeComment } from './mirror.ts';

const WORTH_WAITING_MS = 10_000;

interface WrapUp {
  record: StoryRecord;
  access: GitHubTerms;
  gitEnv: Environment;
}

/** Waits a little for it, so that a command that ends the story usually returns with all of it done. */
export async function wrapUp({ terms }: LiveStory, record: StoryRecord): Promise<void> {
  if (!terms.github || record.github?.takenBy) return;
  const path = wrapUpPath(record);
  writeJson(path, { record, access: terms.github, gitEnv: terms.gitEnv } satisfies WrapUp);
  await briefly(carryOut(path));
}

/** Takes up those that an earlier worker left, or those of one repository with a renewed token. */
export async function resumeWrapUps(renewal?: { repository: string; token: string }): Promise<void> {
  const resumed = jsonFilesIn(wrapUpsFolder()).map((path) => {
    const pending = readJson<WrapUp>(path);
    if (!renewal) return carryOut(path);
    if (pending?.record.repository.key !== renewal.repository) return undefined;
    writeJson(path, { ...pending, access: { ...pending.access, token: renewal.token } } satisfies WrapUp);
    return carryOut(path);
  });
  await briefly(Promise.all(resumed));
}

const briefly = (work: Promise<unknown>) =>
  Promise.race([work.catch(console.error), sleep(WORTH_WAITING_MS, undefined, { ref: false })]);

function carryOut(path: string): Promise<void> {
  return inTurn(path, {}, async () => {
    const pending = readJson<WrapUp>(path);
    for (const errand of pending ? errandsOf(pending) : []) {
      const failure = await persistently(pending?.record.story ?? '', errand);
      // It waits for `sync` to bring another token.
      if (failure instanceof GitHubError && failure.status === 401) return;
    }
    remove(path);
  });
}

function errandsOf({ record, access, gitEnv }: WrapUp): (() => Promise<unknown>)[] {
  const { repository, story, branch, base } = record;
  const { issue, pr, claim } = record.github as Publication;
  const github = gitHub(access);
  const remote = remoteOf(whereNow(repository), access.remote, access, gitEnv);
  const isLatest = () => readRecord(repository.key, story)?.nonce === record.nonce;
  const afterMerge = [
    async () => issue && closeIssue(github, issue),
    // Only if it is still what was merged.
    () => updateRefs(remote, [{ ref: `refs/heads/${branch}`, from: pr?.mergedHead, to: undefined }]),
    () => fetchBranches(remote, [base, branch]),
  ];
  const comment = async () => isLatest() && writeComment(record, access);
  const afterCancel = async () => {
    // By its branch, since it may have been opened by a request whose reply never came.
    const found = await findPullRequest(github, branch);
    if (await rivalFor(remote, story, repository.key)) return;
    if (found?.state === 'open' && pr?.state !== 'closed') await closePullRequest(github, found.number);
    await comment();
  };
  return [
    ...(record.ending?.kind === 'shipped' ? [...afterMerge, comment] : [afterCancel]),
    ...spentBranches(record).map((name) => () => deleteWorkBranch(remote, record, name)),
    () => releaseClaims(remote, [[story, claim]]),
  ];
}

/** Unless a cloud agent has pushed more than the story took from it. */
async function deleteWorkBranch(remote: Remote, { turns = [] }: StoryRecord, branch: string): Promise<void> {
  await fetchBranches(remote, [branch]);
  const tip = await remoteTipOf(remote, branch);
  const taken = turns.findLast((turn) => turn.branch === branch)?.taken;
  if (tip && taken && (await isAmong(remote.place, tip, taken)))
    await updateRefs(remote, [{ ref: `refs/heads/${branch}`, from: tip, to: undefined }]);
}
