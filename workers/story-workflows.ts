import { type Client, type WorkflowHandle, WorkflowNotFoundError } from '@temporalio/client';
import { inTurn } from '../activities/runner/turns.ts';
import { stopStory } from '../activities/story/close.ts';
import { pause } from '../activities/story/holds.ts';
import type { LiveStory } from '../activities/story/live-story.ts';
import { type StoryRecord, workflowIdOf } from '../model/record.ts';
import { openGate } from '../model/status.ts';
import { oneLine } from '../model/text.ts';
import { workflowTaskTimeout } from './pace.ts';

/** A workflow task that has failed this often will not succeed. */
const WEDGED_AT_ATTEMPT = 5;

export type StoryWorkflows = ReturnType<typeof storyWorkflows>;

/** Sees that each story has its workflow. The record is what counts, so a new workflow loses nothing. */
export function storyWorkflows(client: Client, taskQueue: string) {
  const handleOf = (story: LiveStory) => client.workflow.getHandle(workflowIdOf(story.ref));

  async function stateOf(story: LiveStory): Promise<'running' | 'terminated' | 'gone'> {
    if (!story.record.workflowRun) return 'gone';
    const found = await handleOf(story).describe().catch(unlessEnded);
    if (!found || found.raw.workflowExecutionInfo?.firstRunId !== story.record.workflowRun) return 'gone';
    if (found.status.name === 'TERMINATED') return 'terminated';
    const isWedged = (found.raw.pendingWorkflowTask?.attempt ?? 0) >= WEDGED_AT_ATTEMPT;
    return found.status.name === 'RUNNING' && !isWedged ? 'running' : 'gone';
  }

  async function start(story: LiveStory): Promise<void> {
    const { record, ref } = story;
    const { firstExecutionRunId } = await client.workflow.start(record.repair ? 'repair' : 'story', {
      taskQueue,
      workflowId: workflowIdOf(ref),
      workflowIdConflictPolicy: 'TERMINATE_EXISTING',
      args: [ref],
      workflowTaskTimeout,
      requestEagerStart: true,
      staticSummary: oneLine(record.title, 150),
      staticDetails: describe(record),
    });
    story.noteWorkflow(firstExecutionRunId);
  }

  const alone = <Value>(story: LiveStory, work: () => Promise<Value>) =>
    inTurn(`workflow ${workflowIdOf(story.ref)}`, {}, work);

  /** The story's own workflow, started if it is missing, and in place of any other that has taken its id. */
  function ensure(story: LiveStory): Promise<{ handle: WorkflowHandle; isNew: boolean }> {
    return alone(story, async () => {
      const isNew = (await stateOf(story)) !== 'running' && !story.record.ending;
      if (isNew) await start(story);
      return { handle: handleOf(story), isNew };
    });
  }

  /** After a restart or a lost attempt. A termination is someone's wish to stop, so it pauses the story. */
  function recover(story: LiveStory): Promise<void> {
    return alone(story, async () => {
      const state = await stateOf(story);
      const { record } = story;
      if (record.ending || openGate(record) || record.hold?.kind === 'terminated') return;
      if (state === 'terminated' && !record.stopping) await pause(story);
      else if (state !== 'running') await start(story);
      // The server may have been away when it was cancelled.
      else if (record.stopping) await handleOf(story).cancel().catch(unlessEnded);
    });
  }

  return {
    ensure,
    recover,

    /** Tells a story that its pull request has changed. */
    async nudge(story: LiveStory): Promise<void> {
      await (openGate(story.record) ? ensure(story) : recover(story));
      await handleOf(story).signal('look').catch(unlessEnded);
    },

    async cancel(story: LiveStory): Promise<void> {
      // An agent must not spend on while the server or the disk is in trouble.
      if (!story.record.stopping) stopStory(story).catch(console.error);
      await (await ensure(story)).handle.cancel().catch(unlessEnded);
    },

    /** Its next task would otherwise wait a second for the dead worker that had it last. */
    async unstick(story: LiveStory): Promise<void> {
      const execution = { workflowId: workflowIdOf(story.ref) };
      await client.workflowService
        .resetStickyTaskQueue({ namespace: client.options.namespace, execution })
        .catch(() => {});
    },
  };
}

export function unlessEnded(error: unknown): undefined {
  if (!(error instanceof WorkflowNotFoundError)) throw error;
}

function describe({ story, branch, base, builder, repair }: StoryRecord): string {
  if (repair) return `${builder} repairs a check on the branch \`${branch}\`.`;
  return [
    `${builder} builds the story \`${story}\` on the branch \`${branch}\`, to ship to \`${base}\`.`,
    `To answer a gate from here, run \`handrail approve ${story} --code\`, and send what it prints as the signal \`decide\`.`,
  ].join('\n\n');
}
