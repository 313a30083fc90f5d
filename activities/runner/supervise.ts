import { spawn } from 'node:child_process';
import { closeSync, openSync } from 'node:fs';
import { join } from 'node:path';
import type { Writable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../../model/errors.ts';
import { untilWritten } from '../state/disk.ts';
import { createJson, remove, writeJson, writeJsonAside } from '../state/files.ts';
import { BoundedLog } from './bounded-log.ts';
import { identify, signalGroup } from './identity.ts';
import { hasLostWorktree, mishapOf } from './mishap.ts';
import { takePipe } from './pipes.ts';
import { type RunExit, type RunProcess, type RunSpec, runFiles } from './run-folder.ts';
import { mirrorSignIn } from './sign-in.ts';

const TICK_MS = 100;
const LOOK_MS = 1000;
const GRACE_MS = 3000;
const SHUTDOWN_MS = 500;

/** The shell waits on descriptor 3 until the run's folder is claimed, so no program runs unrecorded or twice. */
const LAUNCHERS = {
  agent: 'read -r -u 3 && exec "$@" 3<&-',
  check: 'read -r -u 3 && exec "$@" 3<&- 2>&1',
};

const keeper = identify(process.pid);

/** Starts a run unless its folder is claimed, logs its output, holds it to its deadlines and records its exit. */
export function supervise(spec: RunSpec): void {
  const files = runFiles(spec.folder);
  const streams = spec.kind === 'agent' ? (['stdout', 'stderr'] as const) : (['stdout'] as const);
  const pipes =
    process.platform === 'linux' ? streams.map(() => takePipe(join(spec.folder, 'pipes'), spec.env.PATH)) : [];
  const [stdout = 'ignore', stderr = 'ignore'] = streams.map((_, index) => pipes[index]?.writing ?? ('pipe' as const));
  const prompt = spec.kind === 'agent' ? openSync(files.prompt, 'r') : 'ignore';
  const child = spawn('bash', ['--norc', '-c', LAUNCHERS[spec.kind], 'handrail', ...spec.argv], {
    cwd: spec.cwd,
    env: spec.env,
    detached: true,
    stdio: [prompt, stdout, stderr, 'pipe'],
  });
  for (const given of [prompt, stdout, stderr]) if (typeof given === 'number') closeSync(given);
  const outputs = streams.map((name, index) => ({ name, stream: pipes[index]?.reader ?? child[name] }));
  const { pid } = child;
  const stopReading = () => {
    for (const { stream } of outputs) stream?.destroy();
  };
  if (pid === undefined) {
    stopReading();
    child.on('error', ({ message }) => writeJson(files.exit, { end: 'not-started', error: message } satisfies RunExit));
    return;
  }

  const go = (child.stdio[3] as Writable).on('error', () => {});
  let isClaimed = false;
  let mirrors: ReturnType<typeof mirrorSignIn>[] = [];
  try {
    isClaimed = createJson(files.process, { keeper, run: identify(pid) } satisfies RunProcess, { disposable: true });
    if (isClaimed) mirrors = (spec.signIns ?? []).map(mirrorSignIn);
  } catch (error) {
    isClaimed = false;
    writeJson(files.exit, { end: 'not-started', error: messageOf(error) } satisfies RunExit);
  } finally {
    go.end(isClaimed ? '\n' : '');
  }
  if (!isClaimed) {
    stopReading();
    return;
  }

  let exit: RunExit | undefined;
  let forcing: NodeJS.Timeout | undefined;
  const end = (how: RunExit) => {
    exit ??= how;
    signalGroup(pid, 'SIGTERM');
    forcing ??= setTimeout(() => {
      signalGroup(pid, 'SIGKILL');
      stopReading();
      go.destroy();
    }, GRACE_MS);
  };

  // Counting ticks, not reading a clock, keeps a machine's sleep out of both limits.
  let ranMs = 0;
  let silentMs = 0;
  const clock = setInterval(() => {
    ranMs += TICK_MS;
    silentMs += TICK_MS;
    if (ranMs > spec.timeoutMs) end({ end: 'timeout', afterMs: spec.timeoutMs });
    else if (silentMs > spec.idleTimeoutMs) end({ end: 'idle', afterMs: spec.idleTimeoutMs });
    else if (ranMs % LOOK_MS === 0 && hasLostWorktree(spec)) end({ end: 'signal', signal: 'SIGTERM' });
    for (const mirror of mirrors) mirror();
  }, TICK_MS);

  const logs = outputs.map(({ name, stream }) => {
    const log = new BoundedLog(files[name], spec.secrets);
    stream?.on('data', (chunk: Buffer) => {
      silentMs = 0;
      log.write(chunk);
    });
    return log;
  });

  // What the program left running in the background ends with it.
  child.on('exit', (code, signal) =>
    end(code === null ? { end: 'signal', signal: String(signal) } : { end: 'exit', code }),
  );
  const closed = [child, ...pipes.map(({ reader }) => reader)].map(
    (each) => new Promise((resolve) => each.once('close', resolve)),
  );
  void Promise.all(closed).then(async () => {
    clearInterval(clock);
    clearTimeout(forcing);
    signalGroup(pid, 'SIGKILL');
    const ended = exit as RunExit;
    const mishap = mishapOf(spec, ended);
    try {
      for (const mirror of mirrors) mirror(true);
      // Before the logs, which may be waiting for the room that it takes.
      if (spec.scratch) remove(spec.scratch);
    } finally {
      await Promise.allSettled(logs.map((log) => log.close()));
      // A machine that shuts down kills the keeper a moment after its runs. Such a run is lost, and has not failed.
      if (ended.end === 'signal' || (ended.end === 'exit' && [137, 143].includes(ended.code))) await sleep(SHUTDOWN_MS);
      await untilWritten(() => writeJsonAside(files.exit, { ...ended, mishap } satisfies RunExit));
    }
  });
}
