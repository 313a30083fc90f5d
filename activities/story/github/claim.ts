import { takersOf } from '../../git/claims.ts';
import type { LiveStory } from '../live-story.ts';
import type { Outcome } from '../step.ts';
import { connectionOf } from './connection.ts';

/** Ends a story that a teammate has taken over, so that two builders never work on one pull request. */
export async function endIfTaken(story: LiveStory): Promise<Outcome | undefined> {
  const { remote, publication } = connectionOf(story);
  publication.takenBy = (await takersOf(remote, story.repository.key))(story.story);
  if (!publication.takenBy) return undefined;
  story.stop();
  return { next: 'close', result: `${publication.takenBy} has taken the story over.` };
}
