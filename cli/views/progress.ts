import { describeHold } from '../../model/hold.ts';
import type { StoryRecord } from '../../model/record.ts';
import { describeCost } from '../../model/spend.ts';
import { isAtRest, spendOf, statusOf } from '../../model/status.ts';
import { elapsed, inert } from '../../model/text.ts';
import { timeline } from '../../model/timeline.ts';
import { isLive, say, table } from '../output.ts';
import { fitted } from './fitted.ts';

const QUIET_MS = 1000;

export interface Progress {
  update(records: readonly StoryRecord[]): void;
  end(): void;
}

/** Shows stories as they go: lines that update in place on a terminal, and a plain log elsewhere. */
export async function showProgress(initial: readonly StoryRecord[]): Promise<Progress> {
  const told = new Map(initial.map((record) => [record.story, timeline(record).length]));
  const seen = new WeakSet<StoryRecord>();
  const news = (record: StoryRecord) => {
    if (seen.has(record)) return [];
    seen.add(record);
    const events = timeline(record);
    const fresh = events.slice(told.get(record.story));
    told.set(record.story, events.length);
    return fresh.map((event) => `${record.story}: ${event}`);
  };
  return isLive(process.stderr) ? onTerminal(news) : asLog(news);
}

function columns(record: StoryRecord): string[] {
  const isResting = isAtRest(record);
  const since = Date.parse(record.gates.findLast(({ decided }) => decided)?.decided?.at ?? record.startedAt);
  const until = isResting
    ? Date.parse(record.ending?.at ?? record.hold?.since ?? record.gates.at(-1)?.since ?? '')
    : Date.now();
  return [
    record.story,
    isResting || record.hold ? statusOf(record).status : record.now.stage,
    elapsed(until - since),
    describeCost(spendOf(record)),
    isResting ? '' : inert(record.hold ? describeHold(record.hold) : (record.now.action ?? '')),
  ];
}

function asLog(news: (record: StoryRecord) => string[]): Progress {
  const last = new Map<string, StoryRecord['now'] & { at: number }>();
  return {
    update(records) {
      const lines: string[] = [];
      for (const record of records) {
        lines.push(...news(record));
        const before = last.get(record.story);
        const { stage, action } = record.hold ? { stage: 'queued' as const, action: record.hold.since } : record.now;
        const isBrief =
          (stage === 'starting' && before) || stage === 'committing' || ['open', 'gate'].includes(record.due);
        const isNewAction = action !== before?.action && Date.now() - (before?.at ?? 0) > QUIET_MS;
        if (isAtRest(record) || isBrief || (stage === before?.stage && !isNewAction)) continue;
        last.set(record.story, { stage, action, at: Date.now() });
        lines.push(`${record.story}: ${columns(record).slice(1).filter(Boolean).join('  ')}`);
      }
      if (lines.length > 0) say(lines.join('\n'));
    },
    end() {},
  };
}

async function onTerminal(news: (record: StoryRecord) => string[]): Promise<Progress> {
  const [{ createLogUpdate }, { default: truncate }] = await Promise.all([
    import('log-update'),
    import('cli-truncate'),
  ]);
  const draw = createLogUpdate(process.stderr, { showCursor: true });
  return {
    update(records) {
      const events = records.flatMap(news);
      if (events.length > 0) draw.persist(fitted(inert(events.join('\n')), process.stderr));
      const room = Math.max(1, (process.stderr.rows || 24) - 3);
      // When not all fit, those at work matter most.
      const ordered = records.length > room ? records.toSorted((a, b) => +isAtRest(a) - +isAtRest(b)) : records;
      const lines = table(ordered.slice(0, room).map(columns)).split('\n');
      if (records.length > room) lines.push(`… and ${records.length - room} more`);
      draw(lines.map((line) => truncate(line, (process.stderr.columns || 80) - 1)).join('\n'));
    },
    end: () => draw.clear(),
  };
}
