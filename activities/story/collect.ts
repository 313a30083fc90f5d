import { statSync } from 'node:fs';
import { join } from 'node:path';
import { baseRefOf, type Repository } from '../../model/record.ts';
import { holdsWork } from '../git/edits.ts';
import { type GitPlace, git } from '../git/git.ts';
import { mergedTree } from '../git/merge.ts';
import { discard, isIdle, isIntact, poolOf, pruneDeleted } from '../git/pool.ts';
import { checkoutOf, isAncestor, listBranches } from '../git/repository.ts';
import { readLedger } from '../ledger/read.ts';
import { namesIn, remove } from '../state/files.ts';
import { inRepositoryState, listRecords, recordsUnderWay } from '../state/records.ts';
import { writeLedger } from './ledger.ts';

const LOGS_KEPT_MS = 30 * 24 * 60 * 60 * 1000;

export interface Collected {
  worktrees: string[];
  branches: string[];
  logs: string[];
  kept: { what: string; why: string }[];
}

/** Removes what ended stories left behind, where git holds all the work in it. */
export async function collect(repository: Repository): Promise<Collected> {
  const collected: Collected = { worktrees: [], branches: [], logs: [], kept: [] };
  const records = listRecords(repository.key);
  await Promise.all(records.filter((record) => record.ending).map(writeLedger));

  await pruneDeleted(repository);
  for (const worktree of poolOf(repository).filter(isIdle)) {
    const { job } = worktree;
    const hasWork = isIntact(worktree) && (await holdsWork(worktree));
    // It may have been lent out while git was being asked.
    if (!isIdle(worktree) || worktree.job !== job) continue;
    if (hasWork) {
      collected.kept.push({ what: worktree.path, why: 'it holds work that is on no branch' });
    } else {
      await discard(repository, worktree);
      collected.worktrees.push(worktree.path);
    }
  }

  const ids = records.map(({ story }) => story);
  const [{ tips }, ledger] = await Promise.all([listBranches(repository), readLedger(repository, ids)]);
  const inUse = new Set(recordsUnderWay(repository.key).map(({ branch }) => branch));
  const repairs = new Set(records.flatMap(({ repair, branch }) => (repair ? branch : [])));
  const shippedEpics = new Set(
    records.flatMap(({ epic, ending, branch }) => (epic && ending?.kind === 'shipped' ? branch : [])),
  );
  for (const end of [...ledger.stories.values()].flat().filter((entry) => entry.type === 'end')) {
    const branch = end.status.branch ?? '';
    const tip = tips.get(branch);
    if (!tip || inUse.has(branch)) continue;
    const isWhole = tip === end.status.head && end.commit;
    // An epic's story was squashed twice, so the base holds its work and none of its commits.
    const why =
      isWhole && shippedEpics.has(end.base) && !(await checkoutOf({ gitDir: repository.gitDir }, branch))
        ? undefined
        : await reasonToKeep(repository, branch, end, isWhole || tip, repairs.has(branch));
    if (why) {
      collected.kept.push({ what: branch, why });
    } else {
      await git({ gitDir: repository.gitDir }, ['update-ref', '-d', `refs/heads/${branch}`, tip]);
      collected.branches.push(branch);
    }
  }

  const isOld = (time: number) => Date.now() - time > LOGS_KEPT_MS;
  const handOffs = inRepositoryState(repository.key, 'hand-offs');
  const drafts = inRepositoryState(repository.key, 'drafts');
  const withLogs = new Set(namesIn(handOffs));
  const current = listRecords(repository.key).filter(({ story }) => withLogs.has(story));
  collected.logs = [
    ...current.filter(({ ending }) => ending && isOld(Date.parse(ending.at))).map(({ story }) => join(handOffs, story)),
    ...namesIn(drafts)
      .map((name) => join(drafts, name))
      .filter((folder) => isOld(statSync(folder).mtimeMs)),
  ];
  for (const folder of collected.logs) remove(folder);
  return collected;
}

/** `work` is the commit that holds the branch's work: its squash if it has shipped, else its tip. */
async function reasonToKeep(
  { gitDir }: Repository,
  branch: string,
  { base, remote }: { base: string; remote?: string },
  work: string,
  isRepair: boolean,
) {
  if (await checkoutOf({ gitDir }, branch)) return 'it is checked out';
  const baseRef = baseRefOf({ base, github: remote === undefined ? undefined : { remote } });
  const isMerged = await (isRepair ? isApplied : isAncestor)({ gitDir }, work, baseRef).catch(() => false);
  return isMerged ? undefined : `it holds work that is not on ${base}`;
}

/** A repair is applied to files, so the base never has its commits. Its snapshot also took in an uncommitted config. */
async function isApplied(place: GitPlace, work: string, baseRef: string): Promise<boolean> {
  const { tree, conflicts } = await mergedTree(place, baseRef, work);
  return (
    !conflicts && (await git(place, ['diff-tree', '-r', '--name-only', baseRef, tree, '--', ':!.handrail'])) === ''
  );
}
