import { ActivityCancellationType, proxyActivities, proxyLocalActivities, workflowInfo } from '@temporalio/workflow';
import type * as activities from '../activities/index.ts';

export type Activities = typeof activities;

// Every activity finds its earlier result before it acts, so each is retried without limit.
const common = {
  retry: { initialInterval: '100ms', maximumInterval: '5s' },
  cancellationType: ActivityCancellationType.TRY_CANCEL,
} as const;

/** These watch runs, which enforce their own deadlines. The heartbeat only shows that the worker lives. */
export const watching = proxyActivities<typeof activities>({
  ...common,
  startToCloseTimeout: '30 days',
  heartbeatTimeout: workflowInfo().taskTimeoutMs,
});

/** Local activities, of which the server hears only when their workflow's task ends. */
export const quick = proxyLocalActivities<typeof activities>({ ...common, startToCloseTimeout: '10 minutes' });
