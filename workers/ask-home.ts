import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Client, WorkflowFailedError, WorkflowNotFoundError } from '@temporalio/client';
import { taskQueueOf } from '../activities/state/home.ts';
import {
  type Ask,
  ERRAND_MS,
  type Reply,
  type Request,
  replyTo,
  requestTo,
  TEAM_PROTOCOL,
} from '../model/team/requests.ts';
import { seal, unseal } from '../model/team/seal.ts';
import { type Member, teamIdOf } from '../model/team/team.ts';

/** A home that takes longer than this to begin an answer is silent. */
const PATIENCE_MS = 5000;

export type Home = Pick<Member, 'id' | 'name'>;

/** Returns a function that asks a home. It gives `null` if the home is silent. */
export function homeAsker(client: Client) {
  /** When each silent home had last polled. Until that changes, nobody need wait for it again. */
  const silent = new Map<string, string>();

  async function lastPoll({ id }: Home): Promise<string> {
    const { pollers } = await client.workflowService.describeTaskQueue({
      namespace: client.options.namespace,
      taskQueue: { name: taskQueueOf(id) },
    });
    return pollers
      .map(({ lastAccessTime }) => JSON.stringify(lastAccessTime))
      .sort()
      .join();
  }

  async function send(key: string, home: Home, ask: Ask, limitMs: number) {
    const id = randomUUID();
    const request: Request = { ...ask, protocol: TEAM_PROTOCOL, at: Date.now() };
    const handle = await client.workflow.start('teamRequest', {
      taskQueue: taskQueueOf(home.id),
      workflowId: `team/${teamIdOf(key)}/${home.name}/${id}`,
      workflowExecutionTimeout: limitMs,
      workflowTaskTimeout: '2.5s',
      args: [{ id, sealed: seal(key, requestTo(home.id, id), request) }],
      staticSummary: `Ask ${home.name}: ${ask.name}`,
    });
    const reply = handle.result().then(
      (sealed) => unseal<Reply>(key, replyTo(id), sealed) ?? null,
      (error: unknown) => {
        if (error instanceof WorkflowFailedError || error instanceof WorkflowNotFoundError) return null;
        throw error;
      },
    );
    return { handle, reply };
  }

  /** An errand may take minutes, so meanwhile the home is asked whether it is still there. */
  async function sendErrand(key: string, home: Home, ask: Ask): Promise<Reply | null> {
    const { handle, reply } = await send(key, home, ask, ERRAND_MS);
    for (;;) {
      const answer = await Promise.race([reply, sleep(PATIENCE_MS, undefined)]);
      if (answer !== undefined) return answer;
      if (await (await send(key, home, { name: 'ping', input: null }, 2 * PATIENCE_MS)).reply) continue;
      await handle.terminate('Its home is silent.').catch(() => {});
    }
  }

  return async (key: string, home: Home, ask: Ask): Promise<Reply | null> => {
    const before = silent.get(home.id);
    if (before !== undefined && [before, ''].includes(await lastPoll(home))) return null;
    const reply =
      ask.name === 'news' || ask.name === 'ping'
        ? await (await send(key, home, ask, PATIENCE_MS + (ask.input?.waitMs ?? 0))).reply
        : await sendErrand(key, home, ask);
    if (reply) silent.delete(home.id);
    else silent.set(home.id, await lastPoll(home));
    return reply;
  };
}
