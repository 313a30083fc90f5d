import { setTimeout as sleep } from 'node:timers/promises';

export const PATIENCE_MS = 120_000;

/** Waits on a condition, outside a test. */
export async function until(what, holds, everyMs = 2) {
  const deadline = Date.now() + PATIENCE_MS;
  while (!(await holds())) {
    if (Date.now() > deadline) throw new Error(`Two minutes passed without ${what}.`);
    await sleep(everyMs);
  }
}
