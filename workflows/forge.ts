import {
  ChildWorkflowCancellationType,
  ChildWorkflowFailure,
  executeChild,
  isCancellation,
  uuid4,
  workflowInfo,
} from '@temporalio/workflow';
import { asLane, STAGES, WHOLE } from '../model/forge/lanes.ts';
import type { StoryRef } from '../model/record.ts';
import { quick, watching } from './activities.ts';

/**
 * Takes the stages that are due until none is: the plan, then waves of slices, each of which is a lane of tests, red,
 * code and green. The whole's lane merges them, and takes the same stages when the merged result needs work.
 */
export async function forge(ref: StoryRef): Promise<void> {
  const follow = async (key: string): Promise<void> => {
    const look = async () =>
      asLane(await quick.nextStage.executeWithOptions({ summary: 'See which stage is due' }, [ref, key]));
    for (let lane = await look(); lane.stage || lane.slices?.length;) {
      if (lane.stage) {
        const summary = key === WHOLE ? STAGES[lane.stage] : `${STAGES[lane.stage]}, for ${lane.name}`;
        lane = asLane(await watching[lane.stage].executeWithOptions({ summary }, [ref, key]));
      } else {
        await Promise.all((lane.slices ?? []).map(follow));
        lane = await look();
      }
    }
  };
  await follow(WHOLE);
}

/** Runs Forge as a child of a story. How it ends means nothing, since the story then reads its record. */
export async function runForge(ref: StoryRef): Promise<void> {
  await executeChild(forge, {
    workflowId: `${workflowInfo().workflowId}/forge/${uuid4().slice(0, 8)}`,
    args: [ref],
    cancellationType: ChildWorkflowCancellationType.TRY_CANCEL,
    workflowTaskTimeout: workflowInfo().taskTimeoutMs,
    staticSummary: 'Forge',
  }).catch((error: unknown) => {
    if (isCancellation(error) || !(error instanceof ChildWorkflowFailure)) throw error;
  });
}
