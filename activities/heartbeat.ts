import { EventEmitter } from 'node:events';
import { Context } from '@temporalio/activity';
import { storyWorkflowOf } from '../model/record.ts';

const HEARTBEAT_MS = 250;

/** Emits a workflow's id when the server no longer knows one of its attempts, which is how a termination shows. */
export const attempts = new EventEmitter<{ calledOff: [workflowId: string] }>();

const underWay = new Map<string, number>();

/** Whether an attempt of this workflow, or of its child, is waiting for work. */
export const isAttended = (workflowId: string) => underWay.has(workflowId);

/** Waits for work while telling the server that this worker lives. If the attempt is called off, the work goes on. */
export async function heartbeating<Value>(work: Promise<Value>): Promise<Value> {
  const context = Context.current();
  const workflowId = context.info.workflowExecution?.workflowId ?? '';
  count(storyWorkflowOf(workflowId), 1);
  const timer = context.info.isLocal ? undefined : setInterval(() => context.heartbeat(), HEARTBEAT_MS);
  if (timer) context.cancelled.catch(() => attempts.emit('calledOff', workflowId));
  try {
    return await (timer ? Promise.race([work, context.cancelled]) : work);
  } finally {
    clearInterval(timer);
    count(storyWorkflowOf(workflowId), -1);
  }
}

function count(workflowId: string, change: number): void {
  const now = (underWay.get(workflowId) ?? 0) + change;
  if (now > 0) underWay.set(workflowId, now);
  else underWay.delete(workflowId);
}
