import { setTimeout as sleep } from 'node:timers/promises';
import { storageHold } from '../activities/git/storage.ts';
import { recordsFolder, recordsUnderWay } from '../activities/state/records.ts';
import { watchUntil } from '../activities/state/watch.ts';
import { abandonedRepositories, removeState } from '../activities/story/abandoned.ts';
import { LiveStory } from '../activities/story/live-story.ts';
import { refOf } from '../model/record.ts';
import type { Loops } from './loops.ts';
import type { StoryWorkflows } from './story-workflows.ts';

const LOOK_MS = 1000;

/** Brings on the stories whose disk has room again, or whose repository is found. A workflow's timer would fill its history. */
export async function watchStorage(workflows: StoryWorkflows): Promise<never> {
  const look = async (story: LiveStory) => {
    story.followMove();
    if (story.record.hold?.kind === 'storage' && !storageHold(story.repository)) await workflows.nudge(story);
  };
  for (;;) {
    await sleep(LOOK_MS);
    const held = LiveStory.all().filter(({ record }) => record.hold);
    await Promise.all(held.map((story) => look(story).catch(console.error)));
  }
}

/** Ends the stories and loops of a repository that is gone, and returns the folders of work that it kept. */
export async function forgetRepository(workflows: StoryWorkflows, loops: Loops, key: string): Promise<string[]> {
  const repository = abandonedRepositories().find((each) => each.key === key);
  if (!repository) return [];
  await loops.apply({ repository: key, loops: [] });
  const stories = recordsUnderWay(key).flatMap((record) => LiveStory.find(refOf(record)) ?? []);
  await Promise.all(stories.map(workflows.cancel));
  await watchUntil(recordsFolder(key), () => LiveStory.inRepository(key).length === 0 || undefined);
  return removeState(repository);
}
