import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import { refOf, type StoryRecord } from '../../model/record.ts';
import { agentSlots } from '../agents/run-agent.ts';
import { checkTurns } from '../checks/run-checks.ts';
import { runFolder } from '../runner/job.ts';
import { endOf, unfinishedRuns } from '../runner/run.ts';
import { runFiles } from '../runner/run-folder.ts';
import { inTurn } from '../runner/turns.ts';
import { remove } from '../state/files.ts';
import { handOffFolder, markUnderWay, privateFolder } from '../state/records.ts';

/** What a new worker does about each story before it takes any step. */
export function takeOver(record: StoryRecord): void {
  const ref = refOf(record);
  markUnderWay(ref, !record.ending);
  if (record.ending) {
    remove(privateFolder(ref));
    return;
  }
  // Runs that are still going keep their turns. One that waits for a cloud has none.
  for (const folder of unfinishedRuns(runFolder(handOffFolder(ref)))) {
    if (record.turns?.some(({ name }) => name === basename(folder))) continue;
    const queue = existsSync(runFiles(folder).prompt) ? agentSlots(ref.repository) : checkTurns(ref.repository);
    void inTurn(queue, { among: Infinity }, () => endOf(folder));
  }
}
