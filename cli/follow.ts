import { readRecord, recordsFolder } from '../activities/state/records.ts';
import { watchUntil } from '../activities/state/watch.ts';
import { EXIT, HandrailError } from '../model/errors.ts';
import { errorKindOf } from '../model/hold.ts';
import type { Known } from '../model/listing.ts';
import type { StoryRecord } from '../model/record.ts';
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

  let records = initial;
  try {
    return await watchUntil(recordsFolder(repository), async (changed) => {
      const hasChanged = ({ story }: StoryRecord) => !changed || changed.has(`${story}.json`);
      if (!records.some(hasChanged)) return undefined;
      records = records.map((record) => (hasChanged(record) && readRecord(repository, record.story)) || record);
      progress.update(records);
      if (records.every(until)) return records;
      if (!changed) await keepEngineUp();
      return undefined;
    });
  } finally {
    progress.end();
    process.off('SIGINT', onInterrupt);
  }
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
