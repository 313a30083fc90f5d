import { diskTrouble } from '../activities/state/disk.ts';
import { home } from '../activities/state/home.ts';
import { readRecord, recordsFolder } from '../activities/state/records.ts';
import { watchUntil } from '../activities/state/watch.ts';
import { EXIT, HandrailError } from '../model/errors.ts';
import { errorKindOf } from '../model/hold.ts';
import type { Known } from '../model/listing.ts';
import { isAway, type StoryRecord } from '../model/record.ts';
import { isAtRest, statusOf } from '../model/status.ts';
import { runningEngine } from '../workers/engine-state.ts';
import { type Result, say } from './output.ts';
import { showProgress } from './views/progress.ts';
import { nextSteps, report } from './views/report.ts';

interface Options {
  until?: (record: StoryRecord) => boolean;
  /** Takes the place of the usual progress lines. */
  onChange?: (records: readonly StoryRecord[]) => void;
}

/** Watches stories' records until `until` holds for each. Ctrl-C ends only the watching. */
export async function follow(
  initial: StoryRecord[],
  { until = isAtRest, onChange }: Options = {},
): Promise<StoryRecord[]> {
  const repository = initial[0]?.repository.key;
  if (!repository) return initial;
  const progress = onChange ? { update: onChange, end: () => {} } : await showProgress(initial);
  const onInterrupt = () => {
    progress.end();
    say(`\nStopped following. The work goes on; see it with: handrail status`);
    process.exit(130);
  };
  process.once('SIGINT', onInterrupt);

  const records = new Map(initial.map((record) => [record.story, record]));
  const update = (changed: StoryRecord[]) => {
    for (const record of changed) records.set(record.story, record);
    progress.update([...records.values()]);
  };
  const away = initial.filter(isAway);
  const here = initial.filter(({ home }) => !home);
  try {
    await Promise.all([
      here.length > 0 && followHere(repository, here, until, update),
      away.length > 0 && import('./team/follow-away.ts').then(({ followAway }) => followAway(away, until, update)),
    ]);
    return [...records.values()];
  } finally {
    progress.end();
    process.off('SIGINT', onInterrupt);
  }
}

async function followHere(
  repository: string,
  initial: StoryRecord[],
  until: (record: StoryRecord) => boolean,
  onChange: (records: StoryRecord[]) => void,
): Promise<void> {
  let records = initial;
  await watchUntil(recordsFolder(repository), async (changed) => {
    const hasChanged = ({ story }: StoryRecord) => !changed || changed.has(`${story}.json`);
    if (!records.some(hasChanged)) return undefined;
    records = records.map((record) => (hasChanged(record) && readRecord(repository, record.story)) || record);
    onChange(records);
    if (records.every(until)) return records;
    if (changed) return undefined;
    requireNews(records);
    await keepEngineUp();
    return undefined;
  });
}

/** On a disk that takes no more, the records cannot say why nothing happens. */
function requireNews(records: StoryRecord[]): void {
  const trouble = diskTrouble(home);
  if (!trouble) return;
  const next = `The work is kept, and then goes on by itself. To see it, run: handrail status ${records.length === 1 ? records[0]?.story : ''}`;
  throw new HandrailError('blocked', trouble.message, `${trouble.remedy}\n${next}`.trimEnd());
}

export async function keepEngineUp(): Promise<void> {
  if (runningEngine()) return;
  // A start that fails may have met a second crash, so only a deliberate stop ends the following.
  await (await import('../workers/lifecycle.ts')).reviveEngine(say).catch((error: unknown) => {
    if (!(error instanceof HandrailError) || error.kind !== 'outside') throw error;
  });
}

export function exitFor({ status, record }: Known): number {
  if (record?.hold?.kind === 'chat') return EXIT.done;
  if (record?.hold && isAtRest(record)) return EXIT[errorKindOf(record.hold)];
  return (status.gate && status.gate.kind !== 'ship') || status.status === 'cancelled' ? EXIT.blocked : EXIT.done;
}

export function storyResult(record: StoryRecord): Result {
  const status = statusOf(record);
  return { json: status, text: `${report(record)}\n\n${nextSteps(record)}`, exit: exitFor({ status, record }) };
}
