import { fileURLToPath } from 'node:url';
import { home } from '../activities/state/home.ts';
import { AGENT_MARKERS } from '../model/environment.ts';
import { ifRunning, readWorkerState, usesCluster, workerEnvironment } from './engine-state.ts';
import { isOutdated, requireCompatible } from './suitability.ts';

/**
 * Has an older worker replaced after a command that did not need it, without making that command wait.
 * The new worker takes this command's settings, so an agent's command, or one without the cluster's, leaves it be.
 */
export async function replaceOutdatedWorker(): Promise<void> {
  const worker = readWorkerState();
  if (!worker || !isOutdated(worker) || !ifRunning(worker) || worker.isForeground) return;
  if (worker.isEmbedded === usesCluster() || AGENT_MARKERS.some((name) => process.env[name])) return;
  requireCompatible(worker);
  const { spawn } = await import('node:child_process');
  const revive = fileURLToPath(new URL('revive.js', import.meta.url));
  spawn(process.execPath, [revive, '--once'], { cwd: home, env: workerEnvironment(), detached: true, stdio: 'ignore' })
    .on('error', () => {})
    .unref();
}
