import { diskTrouble } from '../activities/state/disk.ts';
import { home } from '../activities/state/home.ts';
import type { Row } from '../model/listing.ts';
import { runningEngine } from '../workers/engine-state.ts';
import { say } from './output.ts';

/** Warns if what is shown may be out of date, or will not move. */
export function warnIfEngineStopped(rows: readonly Row[]): void {
  if (!rows.some(({ engine }) => engine)) return;
  const trouble = diskTrouble(home);
  if (trouble) say(`${trouble.message} ${trouble.remedy}\nUntil then, unfinished stories stand still.`);
  if (runningEngine()) return;
  const isMoving = rows.some(({ engine }) => engine === 'steps');
  const effect = isMoving ? 'unfinished stories stand still' : 'pull requests are not watched';
  say(`The engine is not running, so ${effect}. To go on, run: handrail up`);
}
