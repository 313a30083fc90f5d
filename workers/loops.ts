import { admitFiring } from '../activities/loops/admit.ts';
import { pollEvents } from '../activities/loops/poll.ts';
import {
  createRun,
  isDormant,
  listAllApplied,
  listApplied,
  listRuns,
  readApplied,
  refOfLoop,
  removeApplied,
  writeApplied,
} from '../activities/loops/state.ts';
import { inTurn } from '../activities/runner/turns.ts';
import { notePlace } from '../activities/state/places.ts';
import { isScheduled } from '../model/loops/names.ts';
import type { Applied, LoopRef } from '../model/loops/run.ts';
import type { LoopSchedules } from './loop-schedules.ts';

const TENDING_MS = 10 * 60_000;
const RENEWAL_MS = 30 * 24 * 3600_000;

export type Loops = ReturnType<typeof keepLoops>;

/** Keeps schedules as a person applied them, and watches for the events of the loops that have none. */
export function keepLoops(schedules: LoopSchedules) {
  const timers = new Map<string, NodeJS.Timeout>();
  const alone = <Value>({ repository, loop }: LoopRef, work: () => Promise<Value>) =>
    inTurn(`schedule ${repository} ${loop}`, {}, work);

  async function isActive(applied: Applied | undefined): Promise<boolean> {
    if (!applied || !isScheduled(applied) || applied.isPaused || isDormant(applied)) return false;
    const held = await schedules.describe(refOfLoop(applied));
    // It was paused in Temporal's own tools, and that too is not made up for.
    if (held?.isPaused) writeApplied({ ...applied, since: Date.now() });
    return held?.isPaused === false;
  }

  async function poll(ref: LoopRef): Promise<void> {
    const applied = readApplied(ref);
    if (applied && (await isActive(applied)))
      for (const key of await pollEvents(applied)) await schedules.start(ref, key);
  }
  const look = (ref: LoopRef) => alone(ref, () => poll(ref)).catch(console.error);

  function watch(ref: LoopRef): void {
    const id = `${ref.repository} ${ref.loop}`;
    const applied = readApplied(ref);
    clearInterval(timers.get(id));
    if (applied?.loop.on && isScheduled(applied))
      timers.set(id, setInterval(look, applied.terms.config.loops.poll_interval, ref));
  }

  /** Takes up what a crash, a stopped engine or a terminated workflow left undone. */
  async function tend(ref: LoopRef): Promise<void> {
    const applied = readApplied(ref);
    if (applied?.loop.cron && (await isActive(applied))) await admitFiring(ref, 0);
    for (const { key } of listRuns(ref).filter(({ due }) => due)) await schedules.start(ref, key);
    if (!applied || Date.now() - applied.scheduledAt < RENEWAL_MS || !(await schedules.describe(ref))) return;
    await schedules.put(ref, applied);
    writeApplied({ ...(readApplied(ref) ?? applied), scheduledAt: Date.now() });
  }
  const tendAll = () =>
    Promise.all(
      listAllApplied()
        .map(refOfLoop)
        .map((ref) => alone(ref, () => tend(ref)).catch(console.error)),
    );

  return {
    start(): void {
      for (const applied of listAllApplied()) watch(refOfLoop(applied));
      void tendAll();
      setInterval(tendAll, TENDING_MS);
    },

    /** A webhook says only that it is worth looking now. */
    async hint(event: string): Promise<void> {
      await Promise.all(
        listAllApplied()
          .filter(({ loop }) => loop.on === event)
          .map((applied) => look(refOfLoop(applied))),
      );
    },

    /** Makes a repository's loops exactly these. */
    async apply({ repository, loops }: { repository: string; loops: Applied[] }): Promise<void> {
      const put = async (ref: LoopRef, applied: Applied | undefined) => {
        if (applied) writeApplied(applied);
        await (applied && isScheduled(applied) ? schedules.put(ref, applied) : schedules.remove(ref));
        if (!applied) removeApplied(ref);
        watch(ref);
      };
      if (loops[0]) notePlace(loops[0].repository);
      const names = new Set([...listApplied(repository), ...loops].map(({ loop }) => loop.name));
      await Promise.all(
        [...names].map((loop) =>
          alone({ repository, loop }, () =>
            put(
              { repository, loop },
              loops.find((each) => each.loop.name === loop),
            ),
          ),
        ),
      );
    },

    /** What the server holds of each loop that was applied. */
    async describe(repository: string): Promise<Record<string, { isPaused: boolean } | undefined>> {
      const found = listApplied(repository).map(async (applied) => [
        applied.loop.name,
        await schedules.describe(refOfLoop(applied)),
      ]);
      return Object.fromEntries(await Promise.all(found));
    },

    setPaused: ({ ref, isPaused }: { ref: LoopRef; isPaused: boolean }) =>
      alone(ref, async () => {
        const applied = readApplied(ref);
        const wasPaused = applied?.isPaused || (await schedules.describe(ref))?.isPaused;
        // What fell due while it was paused is not made up for.
        if (applied) writeApplied({ ...applied, isPaused, since: wasPaused && !isPaused ? Date.now() : applied.since });
        await schedules.setPaused(ref, isPaused);
      }),

    async run({ ref, key }: { ref: LoopRef; key: string }): Promise<void> {
      createRun(ref, { key, trigger: 'hand' });
      await schedules.start(ref, key);
    },
  };
}
