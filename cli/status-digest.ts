import { wholeLedger } from '../activities/ledger/read.ts';
import { haltedSince } from '../activities/limits/halt.ts';
import { configIfReadable } from '../activities/project/config.ts';
import { stillProposed } from '../activities/project/proposals.ts';
import { listNotices } from '../activities/state/notices.ts';
import { recordsUnderWay } from '../activities/state/records.ts';
import { handOffsIn, hasShipped, ofType } from '../model/measure/hand-offs.ts';
import type { Repository } from '../model/record.ts';
import { describeCost, totalSpend } from '../model/spend.ts';
import { statusOf, waitsForPerson } from '../model/status.ts';
import { counted, elapsed, listed, oneLine } from '../model/text.ts';
import { indented, type Result, table } from './output.ts';

const DAY_MS = 24 * 3600_000;

/** What waits, and what shipped and was spent since its loop last ran, or else since this time on the last weekday. */
export async function digest(repository: Repository): Promise<Result> {
  const weekday = new Intl.DateTimeFormat('en', {
    weekday: 'short',
    timeZone: configIfReadable(repository)?.time.tz,
  }).format();
  const days = { Mon: 3, Sun: 2 }[weekday] ?? 1;
  const since = process.env.HANDRAIL_LOOP_LAST || new Date(Date.now() - days * DAY_MS).toISOString();
  const ledger = await wholeLedger(repository);
  const waiting = recordsUnderWay(repository.key).filter(waitsForPerson).map(statusOf);
  const shipped = handOffsIn(ledger)
    .filter((past) => hasShipped(past) && (past.end?.at ?? '') > since)
    .map(({ story, title }) => ({ story, title }));
  const runs = ofType([...ledger.values()].flat(), 'run').filter(({ at }) => at > since);
  const spend = totalSpend(runs.flatMap((run) => run.spend ?? []));

  const period = `the last ${elapsed(Date.now() - Date.parse(since))}`;
  const section = (heading: string, rows: string[][]) =>
    rows.length > 0 ? `${heading}:\n${indented(table(rows))}` : [];
  const proposed = await stillProposed(
    repository,
    listNotices(repository.key).flatMap((notice) => (notice.kind === 'proposal' ? notice.story : [])),
  );
  const sections = [
    haltedSince() ? 'Handrail is halted. To go on: handrail resume' : [],
    section(
      'Waiting for you',
      waiting.map(({ story, status, reason, title }) => [story, status, oneLine(reason ?? title, 100)]),
    ),
    proposed.length > 0 ? `Proposed, in the inbox: ${listed(proposed)}` : [],
    section(
      `Shipped in ${period}`,
      shipped.map(({ story, title }) => [oneLine(story), oneLine(title, 100)]),
    ),
    runs.length > 0
      ? `Spent in ${period}: ${describeCost(spend) || 'an unknown sum'}, on ${counted(runs.length, 'run')}.`
      : [],
  ].flat();
  return {
    json: { since, waiting, proposed, shipped, runs: runs.length, costUsd: spend.costUsd },
    text: sections.join('\n') || `Nothing waits, and nothing happened in ${period}.`,
    items: sections,
  };
}
