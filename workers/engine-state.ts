import { existsSync } from 'node:fs';
import { isAlive, type ProcessIdentity } from '../activities/runner/identity.ts';
import { readJson } from '../activities/state/files.ts';
import { home, inHome } from '../activities/state/home.ts';
import type { Build } from '../model/build-info.ts';
import { gitEnvironment, pick } from '../model/environment.ts';

export const engineFiles = {
  server: inHome('engine', 'server.json'),
  worker: inHome('engine', 'worker.json'),
  database: inHome('engine', 'temporal.db'),
  serverLog: inHome('engine', 'server.log'),
  workerLog: inHome('engine', 'worker.log'),
  /** What a background worker and its keeper print: why it did not start, or crashed. */
  workerOutput: inHome('engine', 'worker.out'),
  loginScript: inHome('engine', 'at-login.sh'),
  loginLog: inHome('engine', 'at-login.log'),
};

/** A log is rotated at this size. */
export const LOG_BYTES = 5 * 1024 * 1024;

/** The embedded server. It outlasts the process, so that a home keeps its ports and its program. */
export interface ServerState {
  process: ProcessIdentity;
  program: string;
  port: number;
  uiPort: number;
}

/** Written when the worker is ready, and removed by `down`. So a dead one's file means a crash. */
export interface WorkerState {
  process: ProcessIdentity;
  build: Build;
  address: string;
  namespace: string;
  isEmbedded: boolean;
  /** It is the process of a `handrail worker` command. */
  isForeground: boolean;
  /** Where it serves metrics. A worker that takes its place does so too. */
  metrics?: string;
  /** Where it takes requests from the CLI, and the secret that they must carry. */
  port: number;
  token: string;
}

export const readServerState = () => readJson<ServerState>(engineFiles.server);
export const readWorkerState = () => readJson<WorkerState>(engineFiles.worker);

export const startsAtLogin = () => existsSync(engineFiles.loginScript);

export function ifRunning<State extends { process: ProcessIdentity }>(state: State | undefined): State | undefined {
  return state && isAlive(state.process) ? state : undefined;
}

export function addressOf({ port }: ServerState): string {
  return `127.0.0.1:${port}`;
}

export function usesCluster(): boolean {
  return Boolean(process.env.TEMPORAL_ADDRESS || process.env.TEMPORAL_PROFILE);
}

/** Temporal's own variables, and the folder that their relative paths start from. */
export function clusterVariables(): Record<string, string> {
  if (!usesCluster()) return {};
  return { HANDRAIL_STARTED_IN: process.cwd(), ...pick(process.env, ['TEMPORAL_*', 'HANDRAIL_STARTED_IN']) };
}

export interface Engine {
  address: string;
  /** `null` on an existing cluster, as is `serverPid`. */
  ui: string | null;
  serverPid: number | null;
  workerPid: number;
}

/** The engine, if all of it is running. */
export function runningEngine(): Engine | undefined {
  const worker = ifRunning(readWorkerState());
  if (!worker) return undefined;
  const {
    address,
    process: { pid: workerPid },
  } = worker;
  if (!worker.isEmbedded) return { address, ui: null, serverPid: null, workerPid };
  const server = ifRunning(readServerState());
  if (!server || addressOf(server) !== address) return undefined;
  return { address, ui: `http://127.0.0.1:${server.uiPort}`, serverPid: server.process.pid, workerPid };
}

export function workflowPage({ ui }: Engine, workflowId?: string): string | null {
  return ui && `${ui}/namespaces/default/workflows${workflowId ? `/${encodeURIComponent(workflowId)}` : ''}`;
}

/** The worker serves every repository for days, so it takes no key or marker from the command that started it. */
export function workerEnvironment(): Record<string, string> {
  return {
    ...gitEnvironment(process.env),
    HANDRAIL_METRICS: readWorkerState()?.metrics ?? '',
    ...pick(process.env, ['HANDRAIL_TEMPORAL_CLI', 'HANDRAIL_METRICS']),
    ...clusterVariables(),
    HANDRAIL_HOME: home,
  };
}
