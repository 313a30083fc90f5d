import { timeServed } from '../../model/loops/cron.ts';
import type { LoopRef } from '../../model/loops/run.ts';
import { createRun, isDormant, listRuns, readApplied, readRun } from './state.ts';

/** How far a cluster's clock may be ahead of this machine's. */
const SKEW_MS = 60_000;

/** The run that a firing of the schedule is for, unless that has been done. Anyone can start the workflow, so the time decides. */
export async function admitFiring(ref: LoopRef, firedAt: number): Promise<string | null> {
  const applied = readApplied(ref);
  const { cron, tz = '', enabled } = applied?.loop ?? {};
  if (!applied || !cron || !enabled || applied.isPaused || isDormant(applied)) return null;
  // The times that come while one is under way make one run, after it.
  const unfinished = listRuns(ref).find(({ trigger, due }) => trigger === 'schedule' && due);
  if (unfinished) return unfinished.key;
  const now = Date.now();
  const time = timeServed({ cron, tz }, firedAt > now && firedAt < now + SKEW_MS ? firedAt : now, applied.since);
  if (time === undefined) return null;
  const key = `at-${new Date(time).toISOString().slice(0, 16).replace(':', '')}`;
  createRun(ref, { key, trigger: 'schedule' });
  return readRun(ref, key)?.due ? key : null;
}
