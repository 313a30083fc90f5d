import { join } from 'node:path';
import type { Hold } from '../../model/hold.ts';
import type { Repository, RunEntry, Stage } from '../../model/record.ts';
import type { Means } from '../../model/terms.ts';
import { readJson, remove, writeJsonAside } from '../state/files.ts';

/** The piece of work that runs and worktrees belong to: a story's hand-off, or the drafting of one. */
export interface Job<Given extends Means = Means> {
  /** Unique in its repository. Worktrees are leased under it. */
  name: string;
  story: string;
  repository: Repository;
  folder: string;
  terms: Given;
  priority: number;
  /** What its agents that are billed by key have cost. */
  billedUsd: number;
  /** What has cut runs of the current round short. */
  interruptions: Hold['kind'][];
  /** Aborted when the job is cancelled. */
  signal: AbortSignal;
  show(stage: Stage, action?: string): void;
  /** Adds a run to the job's record, or updates it. */
  noteRun(entry: RunEntry): void;
}

export function runFolder(jobFolder: string, name = ''): string {
  return join(jobFolder, 'runs', name);
}

/** Does `work` once for the job. A step that is tried again gets the stored result. */
export async function once<Value>(job: Job, name: string, work: () => Promise<Value>): Promise<Value> {
  const path = resultFile(job, name);
  const stored = readJson<Value>(path);
  if (stored !== undefined) return stored;
  const value = await work();
  job.signal.throwIfAborted();
  await writeJsonAside(path, value);
  return value;
}

/** Has the next `once` of this name do its work again. */
export function forget(job: Job, name: string): void {
  remove(resultFile(job, name));
}

const resultFile = (job: Job, name: string) => join(job.folder, 'results', `${name}.json`);
