import { closeSync, fstatSync, openSync, readSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Secret } from '../../model/secrets.ts';
import { elapsed, inert, lastLines } from '../../model/text.ts';
import { ifPresent } from '../state/files.ts';
import type { ProcessIdentity } from './identity.ts';
import type { SignIn } from './sign-in.ts';

export interface RunSpec {
  folder: string;
  argv: string[];
  cwd: string;
  env: Record<string, string>;
  /** An agent reads the folder's prompt and keeps its two streams apart. A check reads nothing and has one log. */
  kind: 'agent' | 'check';
  timeoutMs: number;
  idleTimeoutMs: number;
  secrets: Secret[];
  signIns?: SignIn[];
  /** A folder for the run's temporary files, removed when it ends. */
  scratch?: string;
  /** What it cannot work without. */
  needs?: { worktree: string; gitDir: string };
}

export interface RunProcess {
  keeper: ProcessIdentity;
  run: ProcessIdentity;
}

export type RunExit = RunEnd & {
  /** What went wrong around the run, so that its end says nothing of the work. */
  mishap?: string;
};

type RunEnd =
  | { end: 'exit'; code: number }
  | { end: 'signal'; signal: string }
  | { end: 'timeout' | 'idle'; afterMs: number }
  | { end: 'not-started'; error: string };

export function runFiles(folder: string) {
  return {
    prompt: join(folder, 'prompt.md'),
    stdout: join(folder, 'stdout.log'),
    stderr: join(folder, 'stderr.log'),
    /** What Handrail saw of a task in a cloud. */
    cloud: join(folder, 'cloud.log'),
    process: join(folder, 'process.json'),
    exit: join(folder, 'exit.json'),
  };
}

export function durationOf(folder: string): number {
  const [start, end] = [runFiles(folder).process, runFiles(folder).exit].map((path) =>
    ifPresent(() => statSync(path).mtimeMs),
  );
  return start && end ? Math.max(0, Math.round(end - start)) : 0;
}

/** How a run went wrong, or `null` if it exited 0. */
export function failureOf(exit: RunExit): string | null {
  switch (exit.end) {
    case 'exit':
      return exit.code === 0 ? null : `exit ${exit.code}`;
    case 'signal':
      return `killed by ${exit.signal}`;
    case 'timeout':
      return `stopped at its time limit of ${elapsed(exit.afterMs)}`;
    case 'idle':
      return `stopped after ${elapsed(exit.afterMs)} with no output`;
    case 'not-started':
      return `could not start: ${exit.error}`;
  }
}

/** Reads at most `length` bytes from `start`, which counts from the end if it is negative. */
export function readPart(path: string, start: number, length: number): Buffer {
  const file = ifPresent(() => openSync(path, 'r'));
  if (file === undefined) return Buffer.alloc(0);
  try {
    const { size } = fstatSync(file);
    const from = start < 0 ? Math.max(0, size + start) : start;
    const buffer = Buffer.allocUnsafe(Math.max(0, Math.min(length, size - from)));
    return buffer.subarray(0, readSync(file, buffer, 0, buffer.length, from));
  } finally {
    closeSync(file);
  }
}

export function logTail(path: string, lines = 120, bytes = 8192): string {
  return lastLines(inert(readPart(path, -bytes, bytes).toString()), lines);
}
