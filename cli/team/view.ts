// Teammates' stories, as this checkout's commands see them. Nothing more is loaded for a home that is in no team.

import { type Board, readBoard } from '../../activities/project/board.ts';
import { readRecord } from '../../activities/state/records.ts';
import { awayUnderWay, readAway } from '../../activities/team/away.ts';
import { isInTeam } from '../../activities/team/state.ts';
import { HandrailError, messageOf } from '../../model/errors.ts';
import { inIdOrder, type Row, rowOf } from '../../model/listing.ts';
import type { Repository, StoryRecord } from '../../model/record.ts';
import { statusOf } from '../../model/status.ts';
import { type Away, isLater, seenFrom } from '../../model/team/away.ts';
import { runningEngine } from '../../workers/engine-state.ts';
import { say } from '../output.ts';

/** Asks the team what is new. A command that only reads starts no engine, and shows what was last heard if it must. */
export async function hearTeam(repository: Repository, { startsEngine = false } = {}): Promise<void> {
  if (!isInTeam()) return;
  const stale = (why: string) => say(`Teammates' stories are shown as they were last heard of. ${why}`);
  const listener = await (await import('./listen.ts')).listenerFor(repository).catch((error: unknown) => {
    if (!(error instanceof HandrailError)) throw error;
  });
  if (!listener) return;
  if (!startsEngine && !runningEngine()) return stale('The engine is not running: handrail up');
  await listener.hearAll().catch((error: unknown) => {
    if (!(error instanceof HandrailError)) throw error;
    stale(messageOf(error));
  });
}

function unlessOwnIsLater(repository: Repository, away: Away | undefined): StoryRecord | undefined {
  if (!away) return undefined;
  const own = readRecord(repository.key, away.record.story);
  return own && isLater(own, away.record) ? undefined : seenFrom(repository, away);
}

export function awayRecord(repository: Repository, story: string): StoryRecord | undefined {
  return isInTeam() ? unlessOwnIsLater(repository, readAway(repository.key, story)) : undefined;
}

export function awayRecords(repository: Repository): StoryRecord[] {
  return isInTeam() ? awayUnderWay(repository.key).flatMap((away) => unlessOwnIsLater(repository, away) ?? []) : [];
}

/** The board, with teammates' stories that are under way in place of what this clone knows of them. */
export async function teamBoard(repository: Repository): Promise<Board> {
  await hearTeam(repository);
  const board = await readBoard(repository);
  const rows = awayRecords(repository).map((record) => rowOf({ record, status: statusOf(record) }));
  if (rows.length === 0) return board;
  const ids = new Set(rows.map(({ status }) => status.story));
  const isHere = ({ status }: Row) => !ids.has(status.story);
  const ended = () => board.ended().filter(isHere);
  return {
    ...board,
    open: inIdOrder([...board.open.filter(isHere), ...rows]),
    lastEnded: board.lastEnded.filter(isHere),
    ended,
    endedJson: () => Buffer.from(JSON.stringify(ended().map(({ status }) => status))),
  };
}
