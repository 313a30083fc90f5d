import { randomBytes } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import type { Repository } from '../../model/record.ts';
import { isWithin } from '../../model/sandbox.ts';
import type { Job } from '../runner/job.ts';
import { inTurn } from '../runner/turns.ts';
import { realPath } from '../sandbox/paths.ts';
import {
  ifPresent,
  jsonFilesIn,
  makeFolder,
  namesIn,
  readJson,
  remove,
  writeJson,
  writeJsonAside,
} from '../state/files.ts';
import { inRepositoryState } from '../state/records.ts';
import { holdsWork } from './edits.ts';
import { type GitPlace, git, tryGit } from './git.ts';
import { requireStorage } from './storage.ts';

/** The agent works in one of a story's worktrees. Checks and reviewers use the clean one. */
export type Use = 'agent' | 'clean';

export interface Worktree {
  path: string;
  gitDir: string;
  /** Who has it, or had it last. */
  job: string;
  use: Use;
  /** A `retired` worktree belonged to a cancelled story, or was edited since. A person may be in it, so it is never lent again. */
  state: 'held' | 'free' | 'lending' | 'retired';
  /** What its files were last reset for. `null` means that it has none yet. */
  readyFor: string | null;
  /** A clean one's index as its reset left it, with no file marked to be left alone. */
  indexStamp?: string;
  /** The commit that it was at when its agent's work was safe in git. */
  leftAt?: string;
  setUp?: { commit: string; command: string };
  /** The untracked paths that set-up made, and when it last ended. A folder ends in a slash. */
  made: string[];
  madeAt?: number;
  /** What came from `[worktree] copy`. */
  copied: string[];
  /** The last job's settings for git, for looking at the worktree after that job has ended. */
  settings?: string[];
}

const GIT_TIMEOUT_MS = 30 * 60_000;

const pools = new Map<string, Worktree[]>();

export function poolOf({ key, gitDir }: Repository): Worktree[] {
  const folder = inRepositoryState(key, 'worktrees');
  const pool =
    pools.get(key) ??
    jsonFilesIn(folder)
      .flatMap((path) => readJson<Worktree>(path) ?? [])
      // A trial ends with its worker, and nothing would release its worktree.
      .map(
        (each): Worktree =>
          each.state === 'held' && each.job.startsWith('trial/') ? { ...each, state: 'retired' } : each,
      );
  pools.set(key, pool);
  // Their git directories move with the repository.
  for (const each of pool)
    if (!isWithin(each.gitDir, gitDir) && existsSync(gitDir))
      each.gitDir = join(gitDir, 'worktrees', basename(each.gitDir));
  return pool;
}

export function forgetPool({ key }: Repository): void {
  pools.delete(key);
}

export function saveWorktree(worktree: Worktree): void {
  writeJson(`${worktree.path}.json`, worktree, { disposable: worktree.use === 'clean' });
}

/** For the worktrees of many stories that start at once. */
export async function saveWorktreeAside(worktree: Worktree): Promise<void> {
  await writeJsonAside(`${worktree.path}.json`, worktree, {
    disposable: worktree.use === 'clean' && worktree.readyFor === null,
  });
}

export function placeOf(job: Job, { gitDir, path }: Worktree): GitPlace {
  const ownsLock = (lock: string) =>
    lock.startsWith(`${gitDir}/`) || /\/refs\/heads\/(?:story|feature|repair)\//.test(lock);
  // Filters such as git-lfs run here, and may stall.
  const limits = { timeoutMs: GIT_TIMEOUT_MS, group: job.folder };
  return { gitDir, path, env: job.terms.gitEnv, settings: job.terms.gitSettings, ownsLock, limits };
}

export function repositoryPlace({ repository, terms }: Job): GitPlace {
  return { gitDir: repository.gitDir, env: terms.gitEnv, settings: terms.gitSettings };
}

/** The git directory that set-up commands and hooks are given. */
export function scratchOf({ path }: Worktree): string {
  return `${path}.git`;
}

export function heldBy(job: Job, use: Use): Worktree | undefined {
  return poolOf(job.repository).find((each) => each.state === 'held' && each.job === job.name && each.use === use);
}

export function isIdle({ state }: Worktree): boolean {
  return state === 'free' || state === 'retired';
}

export function isIntact({ path, gitDir }: Worktree): boolean {
  return existsSync(path) && existsSync(gitDir);
}

/** The job's worktree: the one it holds, else the one it had, else any free one, else a new one. */
export async function lease(job: Job, use: Use, commit: string): Promise<Worktree> {
  const free = poolOf(job.repository).filter(({ state }) => state === 'free');
  const isOwn = (each: Worktree) => each.job === job.name && each.use === use;
  const worktree = heldBy(job, use) ?? free.find(isOwn) ?? free.find((each) => each.use === use) ?? free[0];
  if (!worktree) return (await create(job, use, commit)) ?? lease(job, use, commit);
  if (!isIntact(worktree)) {
    requireStorage(job.repository);
    await discard(job.repository, worktree);
    return lease(job, use, commit);
  }
  if (worktree.state === 'held') return worktree;
  // Neither free nor yet held, so that no other job takes it, and its last job does not think it still has it.
  worktree.state = 'lending';
  if (await holdsWork(worktree).catch(() => true)) {
    saveWorktree(Object.assign(worktree, { state: 'retired' }));
    return lease(job, use, commit);
  }
  if (!isOwn(worktree)) {
    Object.assign(worktree, { job: job.name, use, readyFor: '', made: [], setUp: undefined, leftAt: undefined });
  }
  // A job that comes back under the same name, as a goal does, may want another commit.
  if (use === 'clean' && worktree.readyFor) worktree.readyFor = '';
  await saveWorktreeAside(Object.assign(worktree, { state: 'held' }));
  return worktree;
}

export function release(job: Job, use: Use, state: 'free' | 'retired' = 'free'): void {
  const worktree = heldBy(job, use);
  if (worktree) saveWorktree(Object.assign(worktree, { state, settings: job.terms.gitSettings }));
}

/** Takes a worktree out of the pool and out of git. */
export async function discard(repository: Repository, worktree: Worktree): Promise<void> {
  // Its git directory is gone, so nothing can say whether an agent's files in it are safe.
  const keepFiles = worktree.use === 'agent' && worktree.state !== 'free' && !existsSync(worktree.gitDir);
  pools.set(
    repository.key,
    poolOf(repository).filter((each) => each !== worktree),
  );
  if (!keepFiles) remove(worktree.path);
  const unregister = ['worktree', 'remove', '--force', worktree.path];
  if (!keepFiles)
    await inTurn(`worktrees ${repository.key}`, {}, () => tryGit({ gitDir: repository.gitDir }, unregister));
  remove(scratchOf(worktree));
  remove(`${worktree.path}.json`);
}

/** Makes none if one has come free by the time that its turn comes. */
async function create(job: Job, use: Use, commit: string): Promise<Worktree | undefined> {
  const { repository } = job;
  const folder = inRepositoryState(repository.key, 'worktrees');
  const path = join(folder, `handrail-${randomBytes(4).toString('hex')}`);
  makeFolder(folder);
  const gitDir = await inTurn(`worktrees ${repository.key}`, {}, async () =>
    poolOf(repository).some(({ state }) => state === 'free') ? undefined : add(job, path, commit),
  );
  if (!gitDir) return undefined;
  const worktree: Worktree = { path, gitDir, job: job.name, use, state: 'held', readyFor: null, made: [], copied: [] };
  poolOf(repository).push(worktree);
  await saveWorktreeAside(worktree);
  return worktree;
}

/** Makes a git directory for the files at `path`, which have lost theirs. */
export function register(job: Job, path: string, commit: string): Promise<string> {
  return inTurn(`worktrees ${job.repository.key}`, {}, async () => {
    // Git adds a worktree only in an empty folder.
    const empty = `${path}-${randomBytes(2).toString('hex')}`;
    const gitDir = await add(job, empty, commit);
    writeFileSync(join(gitDir, 'gitdir'), `${join(realPath(path), '.git')}\n`);
    remove(empty);
    return gitDir;
  });
}

/** Two at once can fail, each reading the other's half-written files. The slow part, the checkout, comes after. */
async function add(job: Job, path: string, commit: string): Promise<string> {
  await git(repositoryPlace(job), ['worktree', 'add', '--quiet', '--no-checkout', '--detach', path, commit]);
  return resolve(path, readFileSync(join(path, '.git'), 'utf8').replace(/^gitdir: |\n$/g, ''));
}

/** Has git forget the worktrees that were deleted, which would keep their branches checked out. The user's own are left. */
export function pruneDeleted({ key, gitDir }: Repository): Promise<void> {
  const folder = realPath(inRepositoryState(key, 'worktrees'));
  return inTurn(`worktrees ${key}`, {}, async () => {
    for (const name of namesIn(join(gitDir, 'worktrees'))) {
      const entry = join(gitDir, 'worktrees', name);
      const gitFile = ifPresent(() => readFileSync(join(entry, 'gitdir'), 'utf8'));
      const path = gitFile && resolve(entry, gitFile.trim(), '..');
      if (path && isWithin(path, folder) && !existsSync(path)) remove(entry);
    }
  });
}
