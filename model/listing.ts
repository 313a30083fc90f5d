import { awaitsChat } from './chat/chat.ts';
import type { StoryRecord } from './record.ts';
import { describeCost } from './spend.ts';
import { isAtRest, nextCommand, openGate, type StoryStatus, spendOf, waitsForPerson } from './status.ts';
import { issueNumberOf, type Story } from './story.ts';
import { oneLine } from './text.ts';

export interface Known {
  status: StoryStatus;
  /** Absent unless the status is that of a hand-off from this state folder. */
  record?: StoryRecord;
}

/** All that a list shows of a story. */
export interface Row {
  status: StoryStatus;
  /** Its id, its cost and what is most use to know: why it is stuck, else its title. Each is safe to print. */
  cells: [id: string, cost: string, about: string];
  endedAt?: string;
  /** What it needs of a person, as safe lines of which the last is a command. */
  waits?: { since: string; lines: string[] };
  /** What it needs the engine for. */
  engine?: 'steps' | 'watching';
  /** Present if a chat could take it up. */
  offer?: Pick<Story, 'priority' | 'effort' | 'epic' | 'dependsOn'> & { readyAt: string };
}

export const hasEnded = ({ status: { status } }: Known) => status === 'shipped' || status === 'cancelled';

export const isOnOffer = ({ status, record }: Known) =>
  status.status === 'ready' || (record !== undefined && awaitsChat(record));

function engineNeeded(record: StoryRecord): Row['engine'] {
  if (record.home) return undefined;
  if (!isAtRest(record)) return 'steps';
  return record.github?.pr && !record.ending ? 'watching' : undefined;
}

export function rowOf({ status, record }: Known): Row {
  const about =
    (!record?.ending && record?.github?.pr?.trouble) ||
    ((record?.hold?.kind === 'chat' ? undefined : status.reason) ?? status.title);
  const cells: Row['cells'] = [
    oneLine(status.story),
    record ? describeCost(spendOf(record)) : '',
    oneLine(`${status.home ? `[${status.home}] ` : ''}${about}`, 160),
  ];
  if (!record) return { status, cells };
  const lines = () =>
    [`${status.home ? `[${status.home}] ` : ''}${status.title}`, status.reason ?? [], status.notes]
      .flat()
      .map((line) => oneLine(line, 300));
  const waits = waitsForPerson(record)
    ? { since: (record.hold ?? openGate(record))?.since ?? '', lines: [...lines(), nextCommand(record)] }
    : undefined;
  return { status, cells, waits, endedAt: record.ending?.at, engine: engineNeeded(record) };
}

/** Issues first, by number. */
export function inIdOrder<Item extends Pick<Known, 'status'>>(items: readonly Item[]): Item[] {
  return items
    .map((item) => ({ item, id: item.status.story, rank: issueNumberOf(item.status.story) ?? Number.MAX_SAFE_INTEGER }))
    .sort((a, b) => a.rank - b.rank || (a.id < b.id ? -1 : 1))
    .map(({ item }) => item);
}
