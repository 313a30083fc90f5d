import { statSync } from 'node:fs';
import { join } from 'node:path';
import { thisBuild } from '../../model/build-info.ts';
import { LEDGER_REF } from '../../model/ledger.ts';
import { hasEnded, inIdOrder, type Row } from '../../model/listing.ts';
import type { Repository } from '../../model/record.ts';
import { STORIES_FOLDER, storyPath } from '../../model/story.ts';
import { inOrder } from '../../model/text.ts';
import { objectNamed } from '../git/git.ts';
import { ledgerStories } from '../ledger/read.ts';
import { readCache, writeCache } from '../state/cache.ts';
import { ifPresent, namesIn } from '../state/files.ts';
import { boardPath, markedUnderWay, recordsFolder } from '../state/records.ts';
import { rowsOf } from './rows.ts';
import { storyFileIds } from './stories.ts';

const LAST_ENDED = 5;

/** Every story that has a file or a hand-off, here or in a teammate's clone, in the order of their ids. */
export interface Board {
  open: Row[];
  endedCount: number;
  /** Newest first. */
  lastEnded: Row[];
  /** There may be very many, so they are parsed only when asked for. */
  ended(): Row[];
  /** Their statuses as a JSON array, which can be printed without being parsed. */
  endedJson(): Buffer;
}

/** The file's first line. The second holds the ended rows' statuses, and the third the rest of those rows. */
interface Head extends Omit<Board, 'ended' | 'endedJson'> {
  madeBy: string;
  tip?: string;
  folder: string;
  /** The stamps of the records under way, and of drafts. */
  records: Record<string, string>;
  drafts: Record<string, string>;
}

/** Needs no engine. It reads again only the stories that have changed since the last listing. */
export async function readBoard(repository: Repository): Promise<Board> {
  const { key, root, gitDir } = repository;
  const tipSought = objectNamed({ gitDir }, LEDGER_REF);
  const madeBy = `${thisBuild.builtAt} ${root}`;
  const saved = readSaved(key, madeBy);
  const tip = await tipSought;
  const began = Date.now();
  const stamps = (ids: string[], pathOf: (id: string) => string) =>
    Object.fromEntries(ids.map((id) => [id, stampOf(pathOf(id), began)]));
  const folder = stampOf(join(root, STORIES_FOLDER), began);
  const inRecords = recordsFolder(key);
  const records = stamps(markedUnderWay(key), (id) => `${inRecords}/${id}.json`);
  const draftStamps = (ids: string[]) => stamps(ids, (id) => join(root, storyPath(id)));

  const inLedger = saved && (tip === saved.head.tip ? [] : await changedInLedger(repository, saved.head.tip, tip));
  const kept = inLedger && saved;
  const isOpen = new Set(kept?.head.open.map(({ status }) => status.story));
  const changed = new Set(
    kept
      ? [
          ...inLedger,
          ...differing(records, kept.head.records),
          ...differing(draftStamps(Object.keys(kept.head.drafts)), kept.head.drafts),
          ...(folder && folder === kept.head.folder ? [] : affectedByFiles(repository, kept.head.open, kept.ended())),
        ]
      : await everyId(repository),
  );
  if (kept && changed.size === 0 && tip === kept.head.tip && folder === kept.head.folder)
    return { ...kept.head, ...endedIn(kept.rest) };

  const fresh = await rowsOf(repository, [...changed]);
  const withFresh = (rows: Row[], isWanted: (row: Row) => boolean) =>
    inIdOrder([...rows.filter(({ status }) => !changed.has(status.story)), ...fresh.filter(isWanted)]);
  const open = withFresh(kept?.head.open ?? [], (row) => !hasEnded(row));
  const isEndedSame = kept && !fresh.some(hasEnded) && [...changed].every((id) => isOpen.has(id));
  const ended = isEndedSame ? undefined : withFresh(kept?.ended() ?? [], hasEnded);
  const newestFirst = ended?.toSorted((a, b) => inOrder(b.endedAt ?? '', a.endedAt ?? ''));
  const head: Head = {
    madeBy,
    tip,
    folder,
    records,
    drafts: draftStamps(open.flatMap(({ status }) => (status.status === 'draft' ? status.story : []))),
    open,
    endedCount: ended?.length ?? kept?.head.endedCount ?? 0,
    lastEnded: newestFirst?.slice(0, LAST_ENDED) ?? kept?.head.lastEnded ?? [],
  };
  const rest = isEndedSame ? kept.rest : linesOf(ended ?? []);
  writeCache(boardPath(key), Buffer.concat([Buffer.from(`${JSON.stringify(head)}\n`), rest]));
  return { ...head, ...endedIn(rest) };
}

function readSaved(repository: string, madeBy: string) {
  const bytes = readCache(boardPath(repository));
  if (!bytes) return undefined;
  const end = bytes.indexOf('\n');
  const head = JSON.parse(bytes.toString('utf8', 0, end)) as Head;
  const rest = bytes.subarray(end + 1);
  return head.madeBy === madeBy ? { head, rest, ...endedIn(rest) } : undefined;
}

function linesOf(ended: Row[]): Buffer {
  const parts = [ended.map(({ status }) => status), ended.map(({ status: _, ...others }) => others)];
  return Buffer.from(parts.map((part) => JSON.stringify(part)).join('\n'));
}

function endedIn(lines: Buffer): Pick<Board, 'ended' | 'endedJson'> {
  const endedJson = () => lines.subarray(0, lines.indexOf('\n'));
  const parse = () => {
    const statuses = JSON.parse(endedJson().toString()) as Row['status'][];
    const others = JSON.parse(lines.toString('utf8', lines.indexOf('\n'))) as Row[];
    return others.map((row, index) => Object.assign(row, { status: statuses[index] }));
  };
  let rows: Row[] | undefined;
  return { endedJson, ended: () => (rows ??= parse()) };
}

/** Changes when the file does. It is empty for one that changed since about `since`, and so may differ from what was read. */
function stampOf(path: string, since: number): string {
  const stat = ifPresent(() => statSync(path, { throwIfNoEntry: false }));
  if (!stat) return 'absent';
  const tickMs = stat.ctimeMs % 1000 === 0 ? 2000 : 20;
  return stat.ctimeMs > since - tickMs ? '' : `${stat.ino} ${stat.ctimeMs}`;
}

function differing(now: Record<string, string>, before: Record<string, string>): string[] {
  return [
    ...Object.keys(now).filter((id) => !now[id] || now[id] !== before[id]),
    ...Object.keys(before).filter((id) => !Object.hasOwn(now, id)),
  ];
}

/** `undefined` where the two cannot be compared. */
async function changedInLedger(repository: Repository, before?: string, now?: string) {
  return before && now ? ledgerStories(repository, now, before).catch(() => undefined) : undefined;
}

/** The stories whose files are new, and those that are listed only for a file that has gone. */
function affectedByFiles(repository: Repository, open: Row[], ended: Row[]): string[] {
  const files = new Set(storyFileIds(repository));
  const listed = new Set([...open, ...ended].map(({ status }) => status.story));
  return [
    ...[...files].filter((id) => !listed.has(id)),
    ...open.flatMap(({ status: { story, status } }) => (status === 'ready' && !files.has(story) ? story : [])),
  ];
}

const recordIds = ({ key }: Repository) =>
  namesIn(recordsFolder(key)).flatMap((name) => /^(.+)\.json$/.exec(name)?.[1] ?? []);

async function everyId(repository: Repository): Promise<string[]> {
  return [...storyFileIds(repository), ...recordIds(repository), ...(await ledgerStories(repository))];
}
