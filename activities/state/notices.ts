// What the inbox holds beside stories that wait.

import { join } from 'node:path';
import { inOrder } from '../../model/text.ts';
import { ifPossible } from './cache.ts';
import { jsonFilesIn, readJson, remove, writeJson } from './files.ts';
import { inRepositoryState, segment } from './records.ts';

const REPORTS_KEPT_MS = 14 * 24 * 3600_000;

export type Notice = { id: string; from: string; at: string } & (
  | { kind: 'report'; text: string }
  | { kind: 'proposal'; story: string; title: string }
);

const pathOf = (repository: string, id: string) => join(inRepositoryState(repository, 'inbox'), `${segment(id)}.json`);

/** It replaces any with the same id. */
export function putNotice(repository: string, notice: Notice): void {
  writeJson(pathOf(repository, notice.id), notice);
}

export function removeNotice(repository: string, id: string): void {
  remove(pathOf(repository, id));
}

export function listNotices(repository: string): Notice[] {
  const all = jsonFilesIn(inRepositoryState(repository, 'inbox')).flatMap((path) => readJson<Notice>(path) ?? []);
  const isOld = ({ kind, at }: Notice) => kind === 'report' && Date.now() - Date.parse(at) > REPORTS_KEPT_MS;
  for (const { id } of all.filter(isOld)) ifPossible(() => removeNotice(repository, id));
  return all.filter((notice) => !isOld(notice)).sort((a, b) => inOrder(a.at, b.at));
}

export const proposalId = (story: string) => `proposal-${story}`;

export function hasNotice(repository: string, id: string): boolean {
  return readJson(pathOf(repository, id)) !== undefined;
}
