import { remoteOf } from '../../activities/git/remote.ts';
import { findRepository } from '../../activities/git/repository.ts';
import { findRemote, requireRemote } from '../../activities/github/access.ts';
import { shareLedger } from '../../activities/ledger/share.ts';
import { configIfReadable } from '../../activities/project/config.ts';
import { isInTeam } from '../../activities/team/state.ts';
import type { Repository } from '../../model/record.ts';
import { statusOf } from '../../model/status.ts';
import { counted, listed } from '../../model/text.ts';
import { lookNow } from '../look-now.ts';
import type { Result } from '../output.ts';
import { storyTable } from '../views/story-table.ts';

export default async function sync(): Promise<Result> {
  const repository = await findRepository();
  // Nobody else is there to do this in the clones that homes keep for the team.
  if (isInTeam()) await (await import('../team/sync.ts')).haveHomesShare(repository);
  const { stories, remote, received, sent } = await shareWithRemote(repository);

  const moved = [sent && 'sent what was new here', received.length > 0 && `received entries for ${listed(received)}`];
  return {
    json: { stories: stories.map(({ status }) => status), remote, sent, received },
    text: [
      stories.length > 0 && `Looked at ${counted(stories.length, 'pull request')}.\n${storyTable(stories)}`,
      `The ledger is the same here and on ${remote}${moved.some(Boolean) ? `: ${moved.filter(Boolean).join(', and ')}` : ''}.`,
    ]
      .filter(Boolean)
      .join('\n'),
  };
}

export async function shareWithRemote(repository: Repository) {
  const remote = configIfReadable(repository)?.github.remote ?? 'origin';
  await requireRemote(repository, remote);
  const access = await findRemote(repository, remote);
  const stories = (await lookNow(repository, remote)).map((record) => ({ record, status: statusOf(record) }));
  return { stories, remote, ...(await shareLedger(repository, remoteOf(repository, remote, access))) };
}
