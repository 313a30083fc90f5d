import { connect } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { requireRoom } from '../activities/state/disk.ts';
import { home } from '../activities/state/home.ts';
import { HandrailError } from '../model/errors.ts';
import { ensureEngine, type Say } from './engine.ts';
import { engineFiles, readWorkerState } from './engine-state.ts';
import type { Reply } from './request-server.ts';
import type { Requests } from './requests.ts';

const MOST_ATTEMPTS = 8;

/** These only read, stop or clear up. */
const NEED_NO_ROOM: (keyof Requests)[] = [
  'askHome',
  'cancel',
  'collect',
  'describeLoops',
  'reachServer',
  'teamMembers',
];

/**
 * Asks the worker, starting the engine if need be. Loading Temporal's SDK here would cost more than a whole story.
 * Every request is safe to repeat, so one that the worker died under is sent again.
 */
export async function askWorker<Name extends keyof Requests>(
  name: Name,
  input: Parameters<Requests[Name]>[0],
  say: Say,
): Promise<Awaited<ReturnType<Requests[Name]>>> {
  for (let attempt = 1; attempt <= MOST_ATTEMPTS; attempt++) {
    if (!NEED_NO_ROOM.includes(name)) requireRoom(home);
    await ensureEngine(say);
    const worker = readWorkerState();
    const reply = worker && (await exchange(worker.port, worker.token + JSON.stringify({ name, input })));
    if (reply && !reply.error) return reply.value as Awaited<ReturnType<Requests[Name]>>;
    if (reply?.error && (!reply.isPassing || attempt === MOST_ATTEMPTS)) {
      if (reply.known?.kind !== 'input' && reply.known?.kind !== 'blocked') requireRoom(home);
      throw new HandrailError(reply.known?.kind ?? 'outside', reply.error, reply.known?.next ?? 'Run: handrail doctor');
    }
    await sleep(100 * attempt);
  }
  throw new HandrailError(
    'outside',
    'The worker does not answer.',
    `See ${engineFiles.workerLog}, then run: handrail down && handrail up`,
  );
}

function exchange(port: number, request: string): Promise<Reply | undefined> {
  return new Promise((resolve) => {
    let text = '';
    connect(port, '127.0.0.1')
      .setEncoding('utf8')
      .on('data', (part) => {
        text += part;
      })
      .on('error', () => {})
      .on('close', () => resolve(text.endsWith('\n') ? JSON.parse(text) : undefined))
      .end(request);
  });
}
