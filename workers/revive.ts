// Brings back a part of the engine that has died. The keeper runs this when the worker dies, and the worker when the server does.

import pRetry from 'p-retry';
import { DiskTrouble } from '../activities/state/disk.ts';
import { HandrailError } from '../model/errors.ts';
import { readWorkerState } from './engine-state.ts';
import { reviveEngine } from './lifecycle.ts';

// Any other refusal means that it was stopped, or that a newer Handrail has taken over.
const shouldRetry = ({ error }: { error: Error }) =>
  !(error instanceof HandrailError) || error instanceof DiskTrouble || error.kind === 'outside';

if (readWorkerState()) {
  await pRetry(() => reviveEngine(() => {}), {
    // An upgrade that fails must not keep ending the older worker, which its keeper brings back.
    retries: process.argv.includes('--once') ? 0 : Infinity,
    minTimeout: 500,
    maxTimeout: 60_000,
    shouldRetry,
  }).catch(() => {});
}
