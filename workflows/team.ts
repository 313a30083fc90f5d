import { condition, proxyActivities } from '@temporalio/workflow';
import { type Envelope, PATIENCE_MS } from '../model/team/requests.ts';
import type { Activities } from './activities.ts';

/** A home's entry in its team's list. All that it says is in its memo. */
export function teamMember(): Promise<void> {
  return condition(() => false);
}

/** Runs on the asker's queue, and gives the other home an activity, which never waits behind that home's stories. */
export function teamRequest(taskQueue: string, envelope: Envelope): Promise<string | undefined> {
  const { answerTeammate } = proxyActivities<Activities>({
    taskQueue,
    // Temporal retries every timeout but this one, so it ends the request to a home that is, or falls, silent.
    scheduleToStartTimeout: PATIENCE_MS,
    startToCloseTimeout: '1 hour',
    heartbeatTimeout: 2 * PATIENCE_MS,
    allowEagerDispatch: false,
    retry: { initialInterval: '100ms', maximumAttempts: 5 },
    summary: 'Answer a teammate',
  });
  return answerTeammate(envelope);
}
