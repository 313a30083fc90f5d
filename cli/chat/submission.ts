import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Active } from '../../activities/chat/checkout.ts';
import { commitOf, memoryOf, type Work } from '../../activities/chat/work.ts';
import { entries, git } from '../../activities/git/git.ts';
import { readRecord } from '../../activities/state/records.ts';
import type { Submission } from '../../model/chat/chat.ts';
import { SHIPPED_COMMITS } from '../../model/commit-rules.ts';
import { testOf } from '../../model/compiled-list.ts';
import { redact } from '../../model/secrets.ts';
import { clip, inert, listed } from '../../model/text.ts';
import { termsOf } from './active.ts';

const MAX_CLAIM_CHARACTERS = 4000;

export function claimOf({ record }: Active, note = ''): string | null {
  return clip(redact(inert(note), termsOf(record).secrets).trim(), MAX_CLAIM_CHARACTERS) || null;
}

export async function submissionOf(active: Active, work: Work, note?: string): Promise<Submission> {
  const [commit, head, remarks] = await Promise.all([
    commitOf(active, work),
    git({ path: active.root }, ['rev-parse', 'HEAD']),
    remarksOn(active, work),
  ]);
  return {
    id: randomUUID(),
    commit,
    tree: work.tree,
    head,
    claim: claimOf(active, note),
    remarks,
    at: new Date().toISOString(),
  };
}

/** Where the submission is more or less than what the checkout seems to hold. */
async function remarksOn(active: Active, work: Work): Promise<string[]> {
  const { record } = active;
  const { others = {} } = memoryOf(active);
  const isUnshipped = (path: string) =>
    Object.hasOwn(others, path) &&
    readRecord(record.repository.key, others[path] as string)?.ending?.kind !== 'shipped';
  const mixed = work.paths.filter(isUnshipped).map((path) => `${path} (${others[path]})`);
  const [onBase, submodules] = await Promise.all([committedToBase(active, work), editedSubmodules(active)]);
  return [
    mixed.length > 0 && `It also holds another story's unshipped work, in: ${listed(mixed)}`,
    onBase.length > 0 &&
      `These were committed straight to ${record.base} meanwhile, and are not judged with it: ${listed(onBase)}`,
    submodules.length > 0 && `Edits inside a submodule are not part of it: ${listed(submodules)}`,
    work.leftOut.length > 0 && `Changes from before it was activated are left out: ${listed(work.leftOut)}`,
  ].filter((remark) => typeof remark === 'string');
}

/** The story's files in the base's newer commits, but for those of stories that shipped. */
async function committedToBase({ root, record }: Active, { fork }: Work): Promise<string[]> {
  if (record.github || fork === record.baseCommit) return [];
  const log = [
    'log',
    '-z',
    '--format=',
    '--name-only',
    '--invert-grep',
    SHIPPED_COMMITS,
    `${record.baseCommit}..${fork}`,
  ];
  const paths = [...new Set(entries(await git({ path: root }, log)))];
  return paths.filter(record.list ? testOf(record.list) : (path) => !path.startsWith('.handrail/'));
}

async function editedSubmodules({ root }: Active): Promise<string[]> {
  if (!existsSync(join(root, '.gitmodules'))) return [];
  const status = await git({ path: root }, ['status', '--porcelain=v2', '-z', '--ignore-submodules=none']);
  return entries(status).flatMap((entry) => /^1 \S+ S.(?:M.|.U) (?:\S+ ){5}(.*)/s.exec(entry)?.[1] ?? []);
}
