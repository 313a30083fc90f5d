// This checkout's copies of other homes' records.
import { join } from 'node:path';
import type { Away } from '../../model/team/away.ts';
import { jsonFilesIn, readJson, remove, writeJson } from '../state/files.ts';
import { inRepositoryState, segment } from '../state/records.ts';

const awayFolder = (repository: string, hasEnded: boolean) =>
  inRepositoryState(repository, 'away', hasEnded ? 'ended' : 'under-way');

const awayPath = (repository: string, story: string, hasEnded: boolean) =>
  join(awayFolder(repository, hasEnded), `${segment(story)}.json`);

export function readAway(repository: string, story: string): Away | undefined {
  return readJson(awayPath(repository, story, false)) ?? readJson(awayPath(repository, story, true));
}

export function awayUnderWay(repository: string): Away[] {
  return jsonFilesIn(awayFolder(repository, false)).flatMap((path) => readJson<Away>(path) ?? []);
}

export function writeAway(repository: string, away: Away): void {
  const { story, ending } = away.record;
  writeJson(awayPath(repository, story, ending !== undefined), away);
  remove(awayPath(repository, story, !ending));
}

export function forgetAway(repository: string, story: string): void {
  for (const hasEnded of [false, true]) remove(awayPath(repository, story, hasEnded));
}
