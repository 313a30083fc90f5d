import { listBranches } from '../../activities/git/repository.ts';
import { readLedger } from '../../activities/ledger/read.ts';
import { planBuild } from '../../activities/project/plan.ts';
import { loadProject } from '../../activities/project/project.ts';

import type { Known } from '../../model/listing.ts';
import type { Repository } from '../../model/record.ts';
import { statusOf } from '../../model/status.ts';
import { issueNumberOf, type Story } from '../../model/story.ts';
import { isPlaceHolder } from '../../model/team/away.ts';
import type { Sent } from '../../model/team/requests.ts';
import { ANY } from '../../model/team/team.ts';
import { follow } from '../follow.ts';
import type { BuildOptions } from '../hand-off/options.ts';
import { buildStories } from '../hand-off.ts';
import { freezeIssue } from '../issue-story.ts';
import { say } from '../output.ts';
import { sendStories } from './send.ts';
import { requireShared } from './shared.ts';
import { awayRecord, hearTeam } from './view.ts';

/** As `buildStories`, where a story may be under way on another home, or is to be sent to one. */
export async function buildInTeam(
  repository: Repository,
  ids: string[],
  { on, ...options }: BuildOptions & { on?: string },
): Promise<Known[]> {
  await hearTeam(repository, { startsEngine: true });
  const away = ids
    .flatMap((id) => awayRecord(repository, id) ?? [])
    // One that its home has not yet taken is sent again, which starts nothing twice.
    .filter((record) => !record.ending && (!isPlaceHolder(record) || record.hold || !on));
  for (const { story, home } of away)
    if (on && on !== ANY && on !== home?.name) say(`${story} is on ${home?.name}, and stays there.`);
  const others = ids.filter((id) => away.every(({ story }) => story !== id));
  const sent = on ? await send(repository, others, on, options) : [];
  const here = others.filter((id) => sent.every(({ status }) => status.story !== id));
  const known = [
    ...away.map((record) => ({ record, status: statusOf(record) })),
    ...sent,
    ...(here.length > 0 ? await buildStories(repository, here, { ...options, detach: true }) : []),
  ].sort((a, b) => ids.indexOf(a.status.story) - ids.indexOf(b.status.story));
  if (options.detach) return known;
  const records = await follow(known.flatMap(({ record }) => record ?? []));
  const followed = new Map(records.map((record) => [record.story, { record, status: statusOf(record) }]));
  return known.map((each) => followed.get(each.status.story) ?? each);
}

/** Sends those of the stories that `build` would start. */
async function send(repository: Repository, ids: string[], on: string, options: BuildOptions): Promise<Known[]> {
  const shared = await requireShared(repository);
  const [branches, ledger] = await Promise.all([listBranches(repository), readLedger(repository, ids)]);
  const plans = await Promise.all(ids.map((id) => planBuild(repository, id, ledger.stories.get(id) ?? [], branches)));
  const starts = plans.filter((plan) => plan.action === 'start');
  if (starts.length === 0) return [];
  const project = await loadProject(repository, { branches });
  const stories: Sent[] = [];
  // One at a time, since an issue may raise a question.
  for (const { id, story, notices } of starts) {
    const frozen = issueNumberOf(id)
      ? await freezeIssue(repository, project, id, { ...options, keepsReadyText: true })
      : undefined;
    for (const notice of [...notices, ...(frozen?.warnings ?? [])]) say(notice);
    stories.push({ story: frozen?.story ?? (story as Story) });
  }
  return sendStories({ repository, project, shared, on, route: options.route, pipeline: options.pipeline }, stories);
}
