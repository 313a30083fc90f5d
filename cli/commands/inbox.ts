import type { Command } from 'commander';
import { findRepository, NoRepository } from '../../activities/git/repository.ts';
import { listNotices, type Notice, removeNotice } from '../../activities/state/notices.ts';
import { recordsUnderWay, repositoryKeys } from '../../activities/state/records.ts';
import type { Repository } from '../../model/record.ts';
import { statusOf, waitsForPerson } from '../../model/status.ts';
import { storyPath } from '../../model/story.ts';
import { elapsed, inert, inOrder } from '../../model/text.ts';
import { indented, isLive, paint, type Result } from '../output.ts';
import { canAsk } from '../people.ts';
import { warnIfEngineStopped } from '../stopped-engine.ts';
import { teamBoard } from '../team/view.ts';
import { paintStatus, storyTable } from '../views/story-table.ts';

export default async function inbox(flags: { clear?: boolean }, command?: Command): Promise<Result> {
  let repository: Repository;
  try {
    repository = await findRepository();
  } catch (error) {
    if (!(error instanceof NoRepository) || repositoryKeys().length === 0 || flags.clear) throw error;
    return inEveryRepository();
  }
  const listing = await listInbox(repository, flags);
  const isAttended = command && !command.optsWithGlobals().json && canAsk() && isLive(process.stdout);
  return isAttended ? (await import('../gates/attend-inbox.ts')).attendInbox(listing) : listing;
}

function inEveryRepository(): Result {
  const groups = repositoryKeys()
    .map((key) => recordsUnderWay(key).filter(waitsForPerson))
    .flatMap((records) => (records[0] ? { root: records[0].repository.root, records } : []));
  const sections = groups.map(
    ({ root, records }) =>
      `${paint('bold', inert(root))}\n${indented(storyTable(records.map((record) => ({ status: statusOf(record), record }))))}`,
  );
  return {
    json: groups.flatMap(({ root, records }) => records.map((record) => ({ ...statusOf(record), repository: root }))),
    text:
      groups.length > 0
        ? `${sections.join('\n\n')}\n\nTo decide, go to that folder, and run: handrail inbox`
        : "No story on this machine waits for you. Loops' reports and teammates' gates show inside a repository.",
  };
}

async function listInbox(repository: Repository, { clear }: { clear?: boolean }): Promise<Result> {
  const { open } = await teamBoard(repository);
  warnIfEngineStopped(open);
  const waiting = open
    .flatMap(({ status, waits }) => (waits ? { status, ...waits } : []))
    .sort((a, b) => inOrder(a.since, b.since));
  const items = waiting.map(({ status: { story, status }, since, lines }) =>
    [`${paint('bold', story)}: ${paintStatus(status)} for ${elapsed(Date.now() - Date.parse(since))}`, ...lines].join(
      '\n  ',
    ),
  );
  const notices = await noticesIn(repository);
  const reports = notices.filter(({ kind }) => kind === 'report');
  if (clear) for (const { id } of reports) removeNotice(repository.key, id);
  const hint = reports.length > 0 && !clear ? 'To clear the reports: handrail inbox --clear' : [];
  return {
    json: [...waiting.map(({ status }) => status), ...notices],
    text: [items, notices.map(describeNotice), hint].flat().join('\n\n') || 'Nothing waits for you.',
  };
}

async function noticesIn(repository: Repository): Promise<Notice[]> {
  const all = listNotices(repository.key);
  const stories = all.flatMap((notice) => (notice.kind === 'proposal' ? notice.story : []));
  const open =
    stories.length > 0
      ? await (await import('../../activities/project/proposals.ts')).stillProposed(repository, stories)
      : [];
  return all.filter((notice) => notice.kind === 'report' || open.includes(notice.story));
}

function describeNotice(notice: Notice): string {
  const when = `${notice.from}, ${elapsed(Date.now() - Date.parse(notice.at))} ago`;
  if (notice.kind === 'report') return `${paint('bold', 'report')} from ${when}\n${indented(inert(notice.text))}`;
  const { story, title } = notice;
  return `${paint('bold', story)}: proposed by ${when}\n  ${title}\n  Read and complete ${storyPath(story)}, or delete it. Then: handrail story ready ${story}`;
}
