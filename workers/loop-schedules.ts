import { type Client, ScheduleNotFoundError, ScheduleOverlapPolicy } from '@temporalio/client';
import { scheduleSpec } from '../model/loops/cron.ts';
import type { Applied, LoopRef } from '../model/loops/run.ts';
import { workflowTaskTimeout } from './pace.ts';

export type LoopSchedules = ReturnType<typeof loopSchedules>;

const scheduleIdOf = ({ repository, loop }: LoopRef) => `${repository}/loop/${loop}`;

/** Loops as Temporal holds them. An event loop has a schedule too, with no times, so that each is listed and paused alike. */
export function loopSchedules(client: Client, taskQueue: string) {
  const handleOf = (ref: LoopRef) => client.schedule.getHandle(scheduleIdOf(ref));
  const ifThere = <Value>(asked: Promise<Value>) =>
    asked.catch((error: unknown) => {
      if (!(error instanceof ScheduleNotFoundError)) throw error;
      return undefined;
    });
  const describe = async (ref: LoopRef) => {
    const found = await ifThere(handleOf(ref).describe());
    return found && { isPaused: found.state.paused };
  };

  return {
    describe,

    async put(ref: LoopRef, { loop: { cron, tz, description }, isPaused }: Applied): Promise<void> {
      const options = {
        spec: cron ? scheduleSpec({ cron, tz }, Date.now()) : {},
        action: {
          type: 'startWorkflow',
          workflowType: 'loop',
          workflowId: scheduleIdOf(ref),
          taskQueue,
          workflowTaskTimeout,
          staticSummary: description?.slice(0, 150),
        },
        // However many were missed, the run's own guard makes them one.
        policies: { overlap: ScheduleOverlapPolicy.SKIP, catchupWindow: '365 days' },
      } as const;
      const action = { ...options.action, args: [ref] };
      if (await describe(ref)) await handleOf(ref).update(({ state }) => ({ ...options, action, state }));
      else
        await client.schedule.create({
          ...options,
          action,
          scheduleId: scheduleIdOf(ref),
          state: { paused: isPaused },
        });
    },

    remove: (ref: LoopRef) => ifThere(handleOf(ref).delete()),
    setPaused: (ref: LoopRef, isPaused: boolean) => ifThere(isPaused ? handleOf(ref).pause() : handleOf(ref).unpause()),

    /** Sees that a run which has its record has a workflow. */
    async start(ref: LoopRef, run: string): Promise<void> {
      await client.workflow.start('loop', {
        taskQueue,
        workflowId: `${scheduleIdOf(ref)}/${run}`,
        workflowIdConflictPolicy: 'USE_EXISTING',
        args: [{ ...ref, run }],
        workflowTaskTimeout,
      });
    },
  };
}
