import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execaSync } from 'execa';
import { isRunning } from './machine.js';
import { until } from './until.js';

/** The engine's live processes, read without a command, since a command would start them. */
export function engineProcesses({ env }) {
  const pidIn = (name) => {
    try {
      const { pid } = JSON.parse(readFileSync(join(env.HANDRAIL_HOME, 'engine', name), 'utf8')).process;
      return isRunning(pid) ? pid : undefined;
    } catch {
      return undefined;
    }
  };
  return { worker: pidIn('worker.json'), server: pidIn('server.json') };
}

export function keeperOf(worker) {
  const rows = execaSync('ps', ['-ax', '-o', 'pid=,ppid=,command='])
    .stdout.split('\n')
    .map((line) => line.trim().split(/\s+/));
  return Number(rows.find(([, parent, name]) => Number(parent) === worker && name === 'handrail-keeper')[0]);
}

/** All the text that Handrail has stored, but for the files that the test names. */
export function storedText({ env }, isLeftOut) {
  return readdirSync(env.HANDRAIL_HOME, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .filter((path) => !isLeftOut(path))
    .map((path) => readFileSync(path, 'latin1'))
    .join('\n');
}

/** The lines of the worker's log. */
export function workerLog({ env }) {
  const lines = readFileSync(join(env.HANDRAIL_HOME, 'engine/worker.log'), 'utf8').split('\n');
  return lines.slice(0, -1).map((line) => JSON.parse(line));
}

/** Returns once they are gone, since a command would take one that is still dying for alive. */
export async function killAll(pids) {
  for (const pid of pids) process.kill(pid, 'SIGKILL');
  await until('the processes to end', () => !pids.some(isRunning));
}
