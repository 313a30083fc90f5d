import { dirname } from 'node:path';
import { fileURLToPath } from 'node:url';
import { terminate } from '../activities/runner/identity.ts';
import { logTail } from '../activities/runner/run-folder.ts';
import { remove } from '../activities/state/files.ts';
import { withLock } from '../activities/state/lock.ts';
import { watchUntil } from '../activities/state/watch.ts';
import { HandrailError } from '../model/errors.ts';
import { startInBackground } from './background.ts';
import { thisBuild } from './build-info.ts';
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
import { ensureServer } from './server.ts';
import { isOutdated, isSuitable, requireClusterSettings, requireCompatible, suitableEngine } from './suitability.ts';

const STOP_GRACE_MS = 5000;

const workerProgram = new URL('worker.js', import.meta.url);

/** Starts whichever part of the engine is not running. Commands that race here get the same engine. */
export function startEngine(say: Say, isUnwanted = () => false): Promise<Engine> {
  return withLock('engine', async () => {
    const already = suitableEngine();
    if (already) return already;
    if (isUnwanted())
      throw new HandrailError('blocked', 'The engine was stopped. Nothing is lost.', 'To go on, run: handrail up');
    const running = ifRunning(readWorkerState());
    requireClusterSettings(running);
    say(running && isOutdated(running) ? replacing(running) : 'Starting the engine…');
    const hadServer = usesCluster() || ifRunning(readServerState());
    const server = usesCluster() ? undefined : await ensureServer(say);
    const old = ifRunning(readWorkerState());
    const isKept = old?.isForeground && isSuitable(old) && server && old.address === addressOf(server);
    // One that lost its server has nothing to finish gracefully.
    if (old && !isKept) await terminate(old.process, hadServer ? STOP_GRACE_MS : 0);
    if (!isKept) await startWorker();

    const engine = runningEngine();
    if (engine) {
      renewLoginScript();
      return engine;
    }
    throw new HandrailError(
      'outside',
      `The worker did not start: ${logTail(engineFiles.workerLog, 8)}`,
      usesCluster() ? 'Check the cluster and your TEMPORAL_ variables, then run: handrail up' : 'Run: handrail doctor',
    );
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
    requireClusterSettings(old);
    if (!usesCluster()) await ensureServer(say);
    if (old) await terminate(old.process, STOP_GRACE_MS);
    // Without its file, a worker counts as stopped on purpose, and is not brought back.
    process.on('exit', () => readWorkerState()?.process.pid === process.pid && remove(engineFiles.worker));
    void import(workerProgram.href);
    return watchUntil(dirname(engineFiles.worker), runningEngine);
  });
}

/** Stops the worker and the embedded server. Live runs go on, and are picked up at the next start. */
export function stopEngine(): Promise<boolean> {
  return withLock('engine', async () => {
    const parts = [ifRunning(readWorkerState()), ifRunning(readServerState())].filter((part) => part !== undefined);
    remove(engineFiles.worker);
    for (const part of parts) await terminate(part.process, STOP_GRACE_MS);
    return parts.length > 0;
  });
}

function replacing({ build, isForeground }: WorkerState): string {
  const what = build.version === thisBuild.version ? 'an earlier build' : `Handrail ${build.version}`;
  const foreground =
    '\nIt ran in the foreground, and the new one takes no webhooks. To have that back: handrail worker';
  return `Replacing the worker of ${what}…${isForeground ? foreground : ''}`;
}

async function startWorker(): Promise<void> {
  const worker = await startInBackground(
    [process.execPath, fileURLToPath(workerProgram)],
    engineFiles.workerLog,
    workerEnvironment(),
  );
  await worker.becomes(() => ifRunning(readWorkerState()) !== undefined);
}
