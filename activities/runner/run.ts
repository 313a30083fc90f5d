import { existsSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import pidtree from 'pidtree';
import { Held } from '../../model/hold.ts';
import { makeFolder, namesIn, readJson } from '../state/files.ts';
import { watchUntil } from '../state/watch.ts';
import { identify, isAlive, terminate } from './identity.ts';
import { startRun } from './keeper-client.ts';
import { type RunExit, type RunProcess, type RunSpec, runFiles } from './run-folder.ts';

const STOP_GRACE_MS = 3000;
const MOST_RESTARTS = 5;

interface Options {
  signal: AbortSignal;
  /** Called only when the run is about to start, with its folder made. It may refuse, by throwing. */
  prepare: () => Promise<RunSpec>;
  /** Called each time that watching begins; what it returns is called on each change. */
  observe?: () => (isFinished: boolean) => void;
}

/**
 * Sees a run to its end. One that is live is picked up, and one that has ended is not started again.
 * One that died with its keeper, as in a reboot, starts again.
 */
export async function run(folder: string, { signal, prepare, observe }: Options): Promise<RunExit> {
  for (let restarts = 0; restarts <= MOST_RESTARTS; restarts++) {
    if (!hasStarted(folder)) {
      signal.throwIfAborted();
      makeFolder(folder);
      await startRun(await prepare());
    }
    const exit = await endOf(folder, signal, observe?.());
    if (exit !== 'lost' && !exit.mishap) return exit;
    if (exit !== 'lost') {
      leaveToStartAgain(folder);
      throw new Held({ kind: 'storage', reason: exit.mishap as string }, 'run again');
    }
    await stopRun(folder);
    setAside(folder);
  }
  return { end: 'not-started', error: 'its keeper process was killed again and again' };
}

export function endOf(folder: string, signal?: AbortSignal, onChange?: (isFinished: boolean) => void) {
  const look = (changed?: Set<string>) => {
    // Asked first, so that a keeper that ends just after it records the exit is not taken for lost.
    const isLost = !changed && isOrphaned(folder);
    const ended = !changed || changed.has('exit.json') ? readJson<RunExit>(runFiles(folder).exit) : undefined;
    onChange?.(ended !== undefined);
    return ended ?? (isLost ? ('lost' as const) : undefined);
  };
  return watchUntil(folder, look, signal);
}

export function hasStarted(folder: string): boolean {
  return existsSync(runFiles(folder).process) || existsSync(runFiles(folder).exit);
}

/** Whether `run` would start a program, and not only watch or read. */
export function wouldStart(folder: string): boolean {
  return !hasStarted(folder) || (isOrphaned(folder) && !existsSync(runFiles(folder).exit));
}

/** The runs in a folder of runs that have started and not ended. */
export function unfinishedRuns(runsFolder: string): string[] {
  return namesIn(runsFolder)
    .filter((name) => !name.includes('.lost-'))
    .map((name) => join(runsFolder, name))
    .filter((folder) => hasStarted(folder) && !existsSync(runFiles(folder).exit));
}

/** Ends the live runs, leaves each to start again, and says whether an agent's was among them. */
export async function abandonRuns(runsFolder: string): Promise<boolean> {
  const abandon = async (folder: string) => {
    await stopRun(folder);
    await endOf(folder);
    return leaveToStartAgain(folder);
  };
  return (await Promise.all(unfinishedRuns(runsFolder).map(abandon))).includes(true);
}

/** Ends a run, and its descendants in other sessions, which only Linux's sandbox would end by itself. */
export async function stopRun(folder: string): Promise<void> {
  const root = readJson<RunProcess>(runFiles(folder).process)?.run;
  if (!root || !isAlive(root)) return;
  const descendants = (await pidtree(root.pid).catch(() => [])).map(identify);
  await terminate(root, STOP_GRACE_MS);
  await Promise.all(descendants.map((each) => terminate(each, STOP_GRACE_MS)));
}

/** Says whether it was an agent's, whose next run has a new name, so that this one's log and cost are kept. */
function leaveToStartAgain(folder: string): boolean {
  const isAgent = existsSync(runFiles(folder).prompt);
  if (!isAgent) setAside(folder);
  return isAgent;
}

function setAside(folder: string): void {
  renameSync(folder, `${folder}.lost-${Date.now()}`);
}

function isOrphaned(folder: string): boolean {
  const path = runFiles(folder).process;
  if (!existsSync(path)) return false;
  // A power cut can leave the file empty.
  const started = readJson<RunProcess>(path);
  return !started || !isAlive(started.keeper);
}
