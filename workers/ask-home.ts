import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Client, WorkflowFailedError } from '@temporalio/client';
import { homeId, taskQueueOf } from '../activities/state/home.ts';
import { HandrailError } from '../model/errors.ts';
import {
  type Ask,
  ERRAND_MS,
  MOST_SEALED_BYTES,
  type Reply,
  type Request,
  replyTo,
  requestTo,
  TEAM_PROTOCOL,
} from '../model/team/requests.ts';
import { seal, unseal } from '../model/team/seal.ts';
import { type Home, teamIdOf } from '../model/team/team.ts';
import { workflowTaskTimeout } from './pace.ts';
import { withinReach } from './reach.ts';

/** So that a home which is gone does not hold up every command. */
const PATIENCE_WITH_SILENT_MS = 700;

/** Returns a function that asks a home. It gives `null` if the home is silent. */
export function homeAsker(client: Client) {
  const silent = new Set<string>();

  async function send(key: string, home: Home, ask: Ask): Promise<Reply | null> {
    const id = randomUUID();
    const sealed = seal(key, requestTo(home.id, id), {
      ...ask,
      protocol: TEAM_PROTOCOL,
      at: Date.now(),
    } satisfies Request);
    if (sealed.length > MOST_SEALED_BYTES)
      throw new HandrailError('input', `That is too much to send to ${home.name}.`, 'Build it here, without --on.');
    const handle = await withinReach(
      client.workflow.start('teamRequest', {
        taskQueue: taskQueueOf(homeId()),
        workflowId: `team/${teamIdOf(key)}/${home.name}/${id}`,
        workflowExecutionTimeout: ERRAND_MS,
        workflowTaskTimeout,
        requestEagerStart: true,
        args: [taskQueueOf(home.id), { id, sealed }],
        staticSummary: `Ask ${home.name}: ${ask.name}`,
      }),
    );
    const answer = await handle.result().catch((error: unknown) => {
      if (!(error instanceof WorkflowFailedError)) throw error;
    });
    const reply = unseal<Reply>(key, replyTo(id), answer) ?? null;
    if (reply) silent.delete(home.id);
    else silent.add(home.id);
    return reply;
  }

  /** An answer that comes too late for this command still counts for the next. */
  const isBack = (key: string, home: Home) =>
    Promise.race([
      send(key, home, { name: 'ping', input: null }).catch(() => null),
      sleep(PATIENCE_WITH_SILENT_MS, null),
    ]);

  return async (key: string, home: Home, ask: Ask): Promise<Reply | null> =>
    silent.has(home.id) && !(await isBack(key, home)) ? null : send(key, home, ask);
}
