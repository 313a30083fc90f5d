import { setTimeout as sleep } from 'node:timers/promises';
import { takersOf } from '../activities/git/claims.ts';
import { connectionOf } from '../activities/story/github/connection.ts';
import { LiveStory } from '../activities/story/live-story.ts';
import { refOf, type StoryRecord } from '../model/record.ts';
import type { StoryWorkflows } from './story-workflows.ts';

const WORTH_WAITING_MS = 3000;

/** Ends a repository's stories that were moved while this home was silent. One at a gate would otherwise never find out. */
export async function dropTaken(workflows: StoryWorkflows, repository: string): Promise<string[]> {
  const isOpen = ({ record }: LiveStory) => record.github && record.due !== 'close';
  const stories = LiveStory.inRepository(repository).filter(isOpen);
  if (!stories[0]) return [];
  const takerOf = await takersOf(connectionOf(stories[0]).remote, repository);
  const taken = stories.filter((story) => isOpen(story) && takerOf(story.story));
  for (const story of taken) connectionOf(story).publication.takenBy = takerOf(story.story);
  await Promise.all(taken.map(workflows.cancel));
  return taken.map(({ story }) => story);
}

/** For a worker that starts. A remote that is out of reach does not hold it up. */
export async function dropAllTaken(workflows: StoryWorkflows, records: StoryRecord[]): Promise<void> {
  const stories = records.flatMap((record) => (record.github && LiveStory.find(refOf(record))) || []);
  const keys = [...new Set(stories.map(({ repository }) => repository.key))];
  await Promise.race([
    Promise.all(keys.map((key) => dropTaken(workflows, key).catch(console.error))),
    sleep(WORTH_WAITING_MS),
  ]);
}
