import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import type { CheckRun } from '../../model/check.ts';
import type { Environment } from '../../model/environment.ts';
import { cacheHome } from '../../model/package-caches.ts';
import { deniedPaths, isWithin } from '../../model/sandbox.ts';
import { scratchOf, type Worktree } from '../git/pool.ts';
import { pointGitFile } from '../git/scratch-repository.ts';
import { requireNotHalted } from '../limits/halt.ts';
import { type Job, runFolder } from '../runner/job.ts';
import { run } from '../runner/run.ts';
import { durationOf, failureOf, logTail, runFiles } from '../runner/run-folder.ts';
import { contain } from '../sandbox/contain.ts';

export interface ShellRun {
  /** The run's folder. */
  id: string;
  label: string;
  name: string;
  command: string;
  /** Makes the scratch repository, for a command that may write to git. */
  withScratch?: () => Promise<void>;
  /** Present if the command runs the user's commit hooks, with the one from the hooks folder. */
  hook?: { program?: string };
  env?: Environment;
  writable?: string[];
}

/** Runs a check, the set-up command or a commit hook in a worktree, inside the sandbox. */
export async function runShell(job: Job, worktree: Worktree, request: ShellRun): Promise<CheckRun> {
  const { id, label, name, command, withScratch, hook } = request;
  const { config, env: shared, secrets, sandbox } = job.terms;
  const folder = runFolder(job.folder, id);
  job.noteRun({ name: id, label });

  const prepare = async () => {
    requireNotHalted();
    await (withScratch ? withScratch() : pointGitFile(worktree));
    const scratch = [scratchOf(worktree)];
    const launch = contain(job, {
      folder,
      worktree: worktree.path,
      // Without pipefail, `npm test | tee log` would always pass; without errexit, only a script's last line counts.
      argv: ['bash', '--norc', '-e', '-o', 'pipefail', '-c', command],
      // Test runners take CI to mean: do not watch, and do not write snapshots.
      env: { ...(hook ? { GIT_EDITOR: ':' } : { CI: 'true' }), ...shared, ...request.env },
      ...(withScratch
        ? { writable: scratch, readable: hook?.program ? [dirname(hook.program)] : [] }
        : { readable: scratch, writable: request.writable }),
    });
    const timeoutMs = config.worktree.check_timeout ?? config.agents.timeout;
    const idleTimeoutMs = config.worktree.check_idle_timeout ?? config.agents.idle_timeout;
    return { ...launch, kind: 'check', folder, secrets, timeoutMs, idleTimeoutMs } as const;
  };
  const failure = failureOf(
    await run(folder, { signal: job.signal, prepare }).finally(() => withScratch && pointGitFile(worktree)),
  );
  const tail = failure ? logTail(runFiles(folder).stdout) : '';
  // What the run could not find, and is there, was hidden from it.
  const places = [...(sandbox?.hidden ?? []), '/tmp', '/var/tmp', '/run', '/var/run', cacheHome(shared)];
  const isHidden = (path: string) =>
    places.some((place) => isWithin(path, place)) && !isWithin(path, worktree.path) && existsSync(path);
  return {
    id,
    ms: durationOf(folder),
    name,
    command,
    failure,
    tail,
    denied: sandbox ? deniedPaths(tail, isHidden) : [],
  };
}
