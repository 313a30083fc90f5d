import { basename, join } from 'node:path';
import { latestSubmission } from '../../model/chat/chat.ts';
import { baseRefOf, type StoryRecord } from '../../model/record.ts';
import { askGit, tryGit } from '../git/git.ts';
import { giveWay } from '../git/give-way.ts';
import { isAncestor } from '../git/repository.ts';
import { jsonFilesIn, remove, writeJson } from '../state/files.ts';
import { recordPath, recordsUnderWay } from '../state/records.ts';
import { type Activation, type Active, activationPath, activeIn, type Checkout, lastActivated } from './checkout.ts';
import { differences, memoryOf, remember, versionOf, workIn } from './work.ts';

/** Makes a hand-off the checkout's active story. Returns the earlier changes that are no part of it. */
export async function activate(
  checkout: Checkout,
  record: StoryRecord,
  { withChanges = false } = {},
): Promise<string[]> {
  const active: Active = { ...checkout, record };
  const isActive = activeIn(checkout)?.record.nonce === record.nonce;
  if (isActive && !withChanges) return (await workIn(active)).leftOut;
  if (!isActive) await deactivate(checkout);

  const underWay = recordsUnderWay(record.repository.key).filter(({ chat }) => chat);
  const { changes } = await differences(checkout, record);
  const own = new Set(memoryOf(active).changed);
  const older = withChanges ? [] : changes.filter(({ path }) => !own.has(path));
  const before = Object.fromEntries(older.map((entry) => [entry.path, versionOf(entry)]));
  const others = underWay.flatMap((other) =>
    other.nonce === record.nonce
      ? []
      : memoryOf({ ...checkout, record: other }).changed.map((path) => [path, other.story]),
  );
  remember(active, { before, others: Object.fromEntries(others) });
  writeJson(activationPath(checkout), { record: recordPath(record), nonce: record.nonce } satisfies Activation);

  for (const path of jsonFilesIn(join(checkout.folder, 'stories')))
    if (!underWay.some(({ nonce }) => nonce === basename(path, '.json'))) remove(path);
  return older.length > 0 ? (await workIn(active)).leftOut : [];
}

/** Puts the active story aside, and returns it. Its work stays in the checkout, and is its own again when it comes back. */
export async function deactivate(checkout: Checkout): Promise<StoryRecord | undefined> {
  const active = activeIn(checkout);
  // A checkout whose history no longer meets the base must still be able to let go.
  const work = active && (await workIn(active).catch(() => undefined));
  if (active && work) remember(active, { changed: work.paths });
  await catchUpWithShipped(checkout);
  remove(activationPath(checkout));
  return active?.record;
}

/** After a merge on GitHub, a checkout of the base still holds the shipped work as edits. Says whether it has moved on. */
export async function catchUpWithShipped(checkout: Checkout): Promise<boolean> {
  const record = lastActivated(checkout);
  const submitted = record && latestSubmission(record);
  if (!record?.github || record.ending?.kind !== 'shipped' || !submitted) return false;
  const place = { path: checkout.root };
  const base = baseRefOf(record);
  const isOnBase = (await askGit(place, ['symbolic-ref', '--quiet', 'HEAD'])) === `refs/heads/${record.base}`;
  if (!isOnBase || !(await isAncestor(place, 'HEAD', base)) || (await isAncestor(place, base, 'HEAD'))) return false;
  await giveWay(checkout.root, submitted.tree, base);
  const merge = ['merge', '--quiet', '--ff-only', '--no-overwrite-ignore', '--no-autostash', base];
  return (await tryGit(place, merge)).exitCode === 0;
}
