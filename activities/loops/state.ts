import { join } from 'node:path';
import { type Applied, FAILURES_TO_PAGE, failuresInARow, type LoopRef, type LoopRun } from '../../model/loops/run.ts';
import { movedMeans, movedRepository } from '../../model/place.ts';
import { inOrder } from '../../model/text.ts';
import { createJson, namesIn, readJson, remove, writeJson } from '../state/files.ts';
import { inHome } from '../state/home.ts';
import { isMissing, movedTo } from '../state/places.ts';
import { inRepositoryState, isId, segment } from '../state/records.ts';

const RUNS_KEPT = 200;
/** Longer than any poll looks back, since an event's run is what says that it has fired. */
const EVENTS_KEPT_MS = 60 * 24 * 3600_000;

const folderOf = ({ repository, loop }: LoopRef) => inRepositoryState(repository, 'loops', segment(loop));

export const runFolderOf = (ref: LoopRef, key: string) => join(folderOf(ref), 'runs', segment(key));
export const refOfLoop = ({ repository, loop }: Applied): LoopRef => ({ repository: repository.key, loop: loop.name });

export function readApplied(ref: LoopRef): Applied | undefined {
  if (!isId(ref?.repository) || !isId(ref.loop)) return undefined;
  const applied = readJson<Applied>(join(folderOf(ref), 'applied.json'));
  const place = applied && movedTo(applied.repository);
  if (!applied || !place) return applied;
  const { repository, terms } = applied;
  return { ...applied, repository: movedRepository(repository, place), terms: movedMeans(terms, repository, place) };
}

export function writeApplied(applied: Applied): void {
  writeJson(join(folderOf(refOfLoop(applied)), 'applied.json'), applied);
}

/** Its keys go, and its history stays. */
export function removeApplied(ref: LoopRef): void {
  remove(join(folderOf(ref), 'applied.json'));
}

export function listApplied(repository: string): Applied[] {
  return namesIn(inRepositoryState(repository, 'loops')).flatMap((loop) => readApplied({ repository, loop }) ?? []);
}

export function listAllApplied(): Applied[] {
  return namesIn(inHome('repositories')).filter(isId).flatMap(listApplied);
}

export function readRun(ref: LoopRef, key: string): LoopRun | undefined {
  return isId(key) ? readJson(join(runFolderOf(ref, key), 'run.json')) : undefined;
}

export function writeRun(ref: LoopRef, run: LoopRun): void {
  writeJson(join(runFolderOf(ref, run.key), 'run.json'), run);
}

/** A run's key is its time or its event, so of all who see that, only the first makes a run. */
export function createRun(ref: LoopRef, cause: Pick<LoopRun, 'key' | 'trigger' | 'event'>): boolean {
  const run: LoopRun = {
    ...cause,
    startedAt: new Date().toISOString(),
    due: 'runCommand',
    actions: [],
    refused: [],
    runs: [],
  };
  return !readRun(ref, run.key) && createJson(join(runFolderOf(ref, run.key), 'run.json'), run);
}

/** Oldest first. */
export function listRuns(ref: LoopRef): LoopRun[] {
  return namesIn(join(folderOf(ref), 'runs'))
    .flatMap((key) => readRun(ref, key) ?? [])
    .sort((a, b) => inOrder(a.startedAt, b.startedAt));
}

/** Its repository is gone and a person has been told, so no more runs are made until that is found. */
export function isDormant(applied: Applied): boolean {
  return isMissing(applied.repository) && failuresInARow(listRuns(refOfLoop(applied))) >= FAILURES_TO_PAGE;
}

export function pruneRuns(ref: LoopRef, runs: readonly LoopRun[]): void {
  const lastFiring = runs.findLast(({ trigger }) => trigger === 'schedule');
  const isNeeded = (run: LoopRun) =>
    run.due || run === lastFiring || (run.event && Date.now() - Date.parse(run.startedAt) < EVENTS_KEPT_MS);
  for (const run of runs.slice(0, -RUNS_KEPT)) if (!isNeeded(run)) remove(runFolderOf(ref, run.key));
}
