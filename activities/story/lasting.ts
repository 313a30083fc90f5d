import { Context } from '@temporalio/activity';
import type { LiveStory } from './live-story.ts';

/** A local activity holds back its workflow's signals and history, so it waits no longer than this. */
const LOCAL_MS = 1500;

const lasting = new WeakMap<LiveStory, { activity: string; work: Promise<void> }>();

/** Does a step's work, and says whether it is done. What a local activity leaves going, the ordinary one that follows joins. */
export async function beginOrJoin(story: LiveStory, begin: () => Promise<void>): Promise<boolean> {
  const { isLocal, activityType: activity } = Context.current().info;
  const left = lasting.get(story);
  lasting.delete(story);
  const work = !isLocal && left?.activity === activity ? left.work : begin();
  if (!isLocal) return work.then(() => true);

  let timer: NodeJS.Timeout | undefined;
  const isDone = await new Promise<boolean>((resolve, reject) => {
    timer = setTimeout(resolve, LOCAL_MS, false);
    work.then(() => resolve(true), reject);
  }).finally(() => clearTimeout(timer));
  if (!isDone) lasting.set(story, { activity, work });
  return isDone;
}
