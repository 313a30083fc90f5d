import type { Repository, RunEntry } from '../../model/record.ts';
import type { Means } from '../../model/terms.ts';
import type { Job } from './job.ts';

/** A job outside any story, which a person is waiting for. Its runs are collected in `runs`. */
export function sideJob(
  name: string,
  folder: string,
  repository: Repository,
  terms: Means,
): Job & { runs: Map<string, RunEntry> } {
  const runs = new Map<string, RunEntry>();
  return {
    name,
    story: '',
    repository,
    folder,
    terms,
    priority: 1,
    billedUsd: 0,
    interruptions: [],
    signal: new AbortController().signal,
    show: () => {},
    noteRun: (entry) => runs.set(entry.name, entry),
    runs,
  };
}
