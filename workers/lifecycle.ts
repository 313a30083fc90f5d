import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { terminate } from '../activities/runner/identity.ts';
import { logTail } from '../activities/runner/run-folder.ts';
import { diskTrouble, requireRoom } from '../activities/state/disk.ts';
import { remove } from '../activities/state/files.ts';
import { home } from '../activities/state/home.ts';
import { withLock } from '../activities/state/lock.ts';
import { watchUntil } from '../activities/state/watch.ts';
import { thisBuild } from '../model/build-info.ts';
import { EXIT, HandrailError } from '../model/errors.ts';
import { startInBackground } from './background.ts';
import type { Say } from './engine.ts';
import {
  addressOf,
  type Engine,
  engineFiles,
  ifRunning,
  readServerState,
  readWorkerState,
  runningEngine,
  usesCluster,
  type WorkerState,
  workerEnvironment,
} from './engine-state.ts';
import { renewLoginScript } from './login-script.ts';
import { metricsAddress } from './metrics-address.ts';
import { ensureServer } from './server.ts';
import { isOutdated, isSuitable, requireClusterSettings, requireCompatible, suitableEngine } from './suitability.ts';

const STOP_GRACE_MS = 5000;
const REVIVAL_MS = 3000;

const workerProgram = new URL('worker.js', import.meta.url);

/** Starts whichever part of the engine is not running. Commands that race here get the same engine. */
export async function startEngine(say: Say, isUnwanted = () => false): Promise<Engine> {
  await waitForKeeper();
  return withLock('engine', async () => {
    const already = suitableEngine();
    if (already) return already;
    if (isUnwanted())
      throw new HandrailError('blocked', 'The engine was stopped. Nothing is lost.', 'To go on, run: handrail up');
    requireSettings();
    requireRoom(home);
    const running = ifRunning(readWorkerState());
    say(running && isOutdated(running) ? replacing(running) : 'Starting the engine…');
    const hadServer = usesCluster() || ifRunning(readServerState());
    const server = usesCluster() ? undefined : await ensureServer(say);
    const old = ifRunning(readWorkerState());
    const isKept = old?.isForeground && isSuitable(old) && server && old.address === addressOf(server);
    // One that lost its server has nothing to finish gracefully.
    if (old && !isKept) await terminate(old.process, hadServer ? STOP_GRACE_MS : 0);
    const exitCode = isKept ? null : await startWorker();

    const engine = runningEngine();
    if (engine) {
      renewLoginScript();
      return engine;
    }
    const lines = logTail(engineFiles.workerOutput, 8).split('\n');
    // A worker that gave up by itself has said what to do next.
    const next = (exitCode === EXIT.outside && lines.pop()) || 'Run: handrail doctor';
    throw new HandrailError('outside', `The worker did not start: ${lines.join('\n')}`, next);
  });
}

/** Starts what has died, unless the engine was stopped on purpose. */
export function reviveEngine(say: Say): Promise<Engine> {
  return startEngine(say, () => readWorkerState() === undefined);
}

/** Runs the worker in this process, in place of a background one. It returns once the worker is ready. */
export function becomeWorker(say: Say): Promise<Engine> {
  return withLock('engine', async () => {
    const old = ifRunning(readWorkerState());
    if (old) requireCompatible(old);
    requireSettings();
    if (!usesCluster()) await ensureServer(say);
    if (old) await terminate(old.process, STOP_GRACE_MS);
    // Without its file, a worker counts as stopped on purpose, and is not brought back.
    process.on('exit', () => readWorkerState()?.process.pid === process.pid && remove(engineFiles.worker));
    void import(fileURLToPath(workerProgram));
    return watchUntil(dirname(engineFiles.worker), runningEngine);
  });
}

/** Stops the worker and the embedded server. Live runs go on, and are picked up at the next start. */
export function stopEngine(): Promise<boolean> {
  const stop = async () => {
    const parts = [ifRunning(readWorkerState()), ifRunning(readServerState())].filter((part) => part !== undefined);
    remove(engineFiles.worker);
    for (const part of parts) await terminate(part.process, STOP_GRACE_MS);
    return parts.length > 0;
  };
  // The lock is a file. Where none can be written, no engine can start either.
  return diskTrouble(home) ? stop() : withLock('engine', stop);
}

function replacing({ build, isForeground }: WorkerState): string {
  const what = build.version === thisBuild.version ? 'an earlier build' : `Handrail ${build.version}`;
  const foreground =
    '\nIt ran in the foreground, and the new one takes no webhooks. To have that back: handrail worker';
  return `Replacing the worker of ${what}…${isForeground ? foreground : ''}`;
}

/** Returns the exit code of a worker that ended before it was ready. */
async function startWorker(): Promise<number | null> {
  const worker = await startInBackground(
    [process.execPath, fileURLToPath(workerProgram)],
    engineFiles.workerOutput,
    workerEnvironment(),
  );
  await worker.becomes(() => ifRunning(readWorkerState()) !== undefined);
  return worker.exitCode();
}

/** Refuses before a running worker is replaced, so that a mistake changes nothing. */
function requireSettings(): void {
  metricsAddress();
  requireClusterSettings();
}

/** A worker that has just died is on its way back, with the cluster's settings that this command lacks. */
async function waitForKeeper(): Promise<void> {
  const isAway = () => readWorkerState()?.isEmbedded === false && !runningEngine();
  const deadline = performance.now() + REVIVAL_MS;
  while (!usesCluster() && isAway() && performance.now() < deadline) await sleep(50);
}
