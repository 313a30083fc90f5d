import { randomBytes } from 'node:crypto';
import { renameSync } from 'node:fs';
import { join } from 'node:path';
import type { CheckRun } from '../../model/check.ts';
import type { Repository } from '../../model/record.ts';
import type { Means } from '../../model/terms.ts';
import { release } from '../git/pool.ts';
import { type Job, runFolder } from '../runner/job.ts';
import { runFiles } from '../runner/run-folder.ts';
import { sideJob } from '../runner/side-job.ts';
import { ifPresent, makeFolder, remove } from '../state/files.ts';
import { inRepositoryState } from '../state/records.ts';
import { runChecksOnce } from './run-checks.ts';

/** Runs set-up and the checks on a commit as a story would, for `doctor --checks`. */
export async function tryChecks({
  repository,
  means,
  commit,
}: {
  repository: Repository;
  means: Means;
  commit: string;
}): Promise<(CheckRun & { log?: string })[]> {
  const name = `trial-${randomBytes(4).toString('hex')}`;
  const job = sideJob(`trial/${name}`, inRepositoryState(repository.key, 'drafts', name), repository, means);
  try {
    const runs = await runChecksOnce(job, name, commit);
    return runs.map((run) => (run.failure ? { ...run, log: keepLog(job, run) } : run));
  } finally {
    release(job, 'clean');
    remove(job.folder);
  }
}

/** It stays until the same check next fails a trial. */
function keepLog({ repository, folder }: Job, { id, name }: CheckRun): string | undefined {
  const kept = inRepositoryState(repository.key, 'trials');
  const path = join(kept, `${name.replace(/[^\w-]/g, '')}.log`);
  makeFolder(kept);
  return ifPresent(() => {
    renameSync(runFiles(runFolder(folder, id)).stdout, path);
    return path;
  });
}
