import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync, renameSync } from 'node:fs';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { identify, type ProcessIdentity } from '../activities/runner/identity.ts';
import { ifPresent, makeFolder } from '../activities/state/files.ts';

const START_LIMIT_MS = 60_000;

export interface Background {
  process: ProcessIdentity;
  /** Resolves to false if the process ends, or takes a minute, before `isReady` holds. */
  becomes(isReady: () => boolean | Promise<boolean>): Promise<boolean>;
  exitCode(): number | null;
}

/** Starts a process that outlives this one. The log of its previous start is kept beside the new one. */
export async function startInBackground(argv: string[], log: string, env: NodeJS.ProcessEnv): Promise<Background> {
  const [program = '', ...args] = argv;
  makeFolder(dirname(log));
  ifPresent(() => renameSync(log, `${log}.1`));
  const output = openSync(log, 'a', 0o600);
  const child = spawn(program, args, { cwd: dirname(log), env, detached: true, stdio: ['ignore', output, output] });
  closeSync(output);
  await once(child, 'spawn');
  child.unref();
  return {
    process: identify(child.pid as number),
    exitCode: () => child.exitCode,
    async becomes(isReady) {
      const deadline = performance.now() + START_LIMIT_MS;
      while (child.exitCode === null && child.signalCode === null && performance.now() < deadline) {
        if (await isReady()) return true;
        await sleep(15);
      }
      child.kill('SIGKILL');
      return false;
    },
  };
}
