import { findRepository } from '../../activities/git/repository.ts';
import { isInTeam } from '../../activities/team/state.ts';
import { counted, listed } from '../../model/text.ts';
import type { Result } from '../output.ts';
import { shareWithRemote } from '../share-ledger.ts';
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
