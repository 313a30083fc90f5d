import { readBoard } from '../activities/project/board.ts';
import type { Repository } from '../model/record.ts';
import { elapsed, oneLine } from '../model/text.ts';
import { doctorRows } from './doctor-rows.ts';

const STALE_MS = 14 * 24 * 3600_000;

/** What has drifted since the repository was set up, and the stories that have long been Ready. */
export async function upkeep(repository: Repository) {
  const [rows, { open }] = await Promise.all([doctorRows(), readBoard(repository)]);
  const drift = rows
    .filter(({ ok, needed }) => needed && !ok)
    .map(({ name, detail, fix }) => ({ name, detail: oneLine(detail, 400), fix }));
  const stale = open
    .flatMap(({ status: { story, title, status }, offer }) =>
      offer && status === 'ready' ? { story, title, readyForMs: Date.now() - Date.parse(offer.readyAt) } : [],
    )
    .filter(({ readyForMs }) => readyForMs > STALE_MS);
  const lines = [
    ...drift.map(({ name, detail, fix }) => `To fix, ${name}: ${detail}${fix ? ` (${oneLine(fix)})` : ''}`),
    ...stale.map(({ story, readyForMs }) => `${story} has been Ready for ${elapsed(readyForMs)}.`),
  ];
  return { drift, stale, lines };
}
