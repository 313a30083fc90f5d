import { setTimeout as sleep } from 'node:timers/promises';
import { HandrailError } from '../model/errors.ts';

const SERVER_MS = 5000;

/** The SDK tries a server that is down again and again, whatever the call's deadline. */
export function withinReach<Value>(
  call: Promise<Value>,
  next = 'Try again when it is back. Nothing is lost.',
): Promise<Value> {
  const gaveUp = sleep(SERVER_MS).then(() => {
    throw new HandrailError('outside', "Temporal's server does not answer.", next);
  });
  return Promise.race([call, gaveUp]);
}
