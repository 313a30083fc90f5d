import { randomBytes } from 'node:crypto';
import { join, resolve } from 'node:path';
import envPaths from 'env-paths';
import { createJson, readJson } from './files.ts';

export const home = resolve(process.env.HANDRAIL_HOME || envPaths('handrail', { suffix: '' }).data);

export function inHome(...parts: string[]): string {
  return join(home, ...parts);
}

/** Signs the decisions at gates. */
export function homeKey(): string {
  return madeOnce('key', 32);
}

/** Tells this home's task queue and workflows from those of other homes on the same cluster. */
export function homeId(): string {
  return madeOnce('id', 4);
}

export const taskQueueOf = (id: string) => `handrail-${id}`;

function madeOnce(name: string, bytes: number): string {
  const path = inHome(name);
  const existing = readJson<string>(path);
  if (existing) return existing;
  createJson(path, randomBytes(bytes).toString('hex'));
  return readJson<string>(path) as string;
}
