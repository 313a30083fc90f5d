import { existsSync } from 'node:fs';
import { wrapUpPath } from '../../activities/state/records.ts';
import { keptBranches, tasksLeftRunning } from '../../model/cloud.ts';
import { EXIT } from '../../model/errors.ts';
import { isAway, refOf, type StoryRecord } from '../../model/record.ts';
import { statusOf } from '../../model/status.ts';
import { inert, listed } from '../../model/text.ts';
import { askWorker } from '../../workers/request-client.ts';
import { follow, storyResult } from '../follow.ts';
import { handedOff } from '../handed-off.ts';
import { type Result, say } from '../output.ts';
import { renewedToken } from '../renewed-token.ts';
import { nextSteps } from '../views/report.ts';

export default async function cancel(name: string): Promise<Result> {
  const before = await handedOff(name, 'anywhere');
  if (isAway(before) && !before.ending) await (await import('../team/decide.ts')).cancelAway(before);
  else if (!before.ending) await askWorker('cancel', { ref: refOf(before), token: await renewedToken(before) }, say);
  const [record = before] = await follow([before], {
    until: ({ ending, nonce }) => ending !== undefined || nonce !== before.nonce,
    onChange: () => {},
  });
  if (record.hold?.kind === 'home-gone') return storyResult(record);
  const json = statusOf(record);
  if (record.ending?.kind !== 'cancelled' && record.ending)
    return { json, text: `It is too late to cancel. ${nextSteps(record)}`, exit: EXIT.blocked };
  const unsaved =
    record.ending && record.worktree ? `\nIts last edits could not be committed. They are in ${record.worktree}` : '';
  return {
    json,
    text: `${record.story} is cancelled. ${nextSteps(record)}${unsaved}${aboutGitHub(record)}${aboutClouds(record)}`,
  };
}

function aboutClouds(record: StoryRecord): string {
  const branches = keptBranches(record);
  const kept =
    branches.length > 0 ? [`Anything that its cloud agent pushed stays on GitHub, in ${listed(branches)}.`] : [];
  return [...kept, ...tasksLeftRunning(record)].map((line) => `\n${inert(line)}`).join('');
}

function aboutGitHub(record: StoryRecord): string {
  const { pr, takenBy } = record.github ?? {};
  if (takenBy) return `\n${takenBy} has taken it over.`;
  if (!existsSync(wrapUpPath(record))) return pr ? `\nIts pull request is closed: ${pr.url}` : '';
  return '\nIts pull request is not closed yet, nor its claim freed. That is done when GitHub answers; if the token has expired, run: handrail sync';
}
