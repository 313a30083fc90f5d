import { realpathSync } from 'node:fs';
import { CONFIG_PATH } from '../../model/config-path.ts';
import { HandrailError } from '../../model/errors.ts';
import type { Repository } from '../../model/record.ts';
import { listed, shellWord, shortCommit } from '../../model/text.ts';
import { askGit, GitError, type GitPlace, git, objectNamed, tryGit } from './git.ts';
import { identified } from './identity.ts';

export interface Branches {
  /** Each local branch's commit. */
  tips: Map<string, string>;
  /** The likeliest default branch. */
  usual: string | undefined;
}

export class NoRepository extends HandrailError {
  constructor(folder: string) {
    super(
      'input',
      `${folder} is not in a git repository.`,
      'Go to your project\'s folder, or start one here: git init && git commit --allow-empty -m "Start"',
    );
  }
}

export async function findRepository(folder = process.cwd()): Promise<Repository> {
  const args = ['rev-parse', '--path-format=absolute', '--show-toplevel', '--git-common-dir'];
  const result = await tryGit({ path: folder }, args);
  if (/not a git repository|must be run in a work tree/.test(result.stderr)) {
    throw new NoRepository(folder);
  }
  if (result.exitCode !== 0) throw new GitError(args, result);
  const [root = '', common = ''] = result.stdout.toString().split('\n');
  return identified({ root, gitDir: realpathSync(common) });
}

export async function listBranches({ gitDir }: Repository): Promise<Branches> {
  const format = '--format=%(refname) %(objectname) %(symref) %(HEAD)';
  const output = await git({ gitDir }, ['for-each-ref', format, 'refs/heads', 'refs/remotes/origin/HEAD']);
  const refs = output.split('\n').map((line) => line.split(' '));
  const local = refs.filter(([name]) => name?.startsWith('refs/heads/'));
  const nameOf = (ref = '') => ref.replace(/^refs\/(?:heads|remotes\/origin)\//, '');
  const tips = new Map(local.map(([ref, commit = '']) => [nameOf(ref), commit]));
  const remoteDefault = refs.find(([name]) => name === 'refs/remotes/origin/HEAD')?.[2];
  const current = local.find((fields) => fields[3] === '*')?.[0];
  const usual = [nameOf(remoteDefault), 'main', 'master', 'trunk', nameOf(current)].find((name) => tips.has(name));
  return { tips, usual };
}

export function chooseBase(
  { tips, usual }: Branches,
  configured?: { name: string; at(): string },
): { base: string; baseCommit: string } {
  if (tips.size === 0) {
    throw new HandrailError(
      'input',
      'This repository has no commit yet, so there is nothing to build on.',
      'Make one: git add -A && git commit --allow-empty -m "Start"',
    );
  }
  const base = configured?.name ?? usual ?? '';
  const baseCommit = tips.get(base);
  if (baseCommit) return { base, baseCommit };
  throw new HandrailError(
    'input',
    configured
      ? `${configured.at()}: base is "${base}", and there is no such local branch.`
      : 'There is no default branch.',
    `Set base in ${CONFIG_PATH} to one of: ${listed([...tips.keys()])}`,
  );
}

/** `lastSeen` is a commit that the branch had. */
export function baseIsGone(base: string, lastSeen: string): HandrailError {
  return new HandrailError(
    'blocked',
    `The base branch, ${base}, no longer exists.`,
    `To bring it back as the story last saw it, run: git branch ${shellWord(base)} ${shortCommit(lastSeen)}`,
  );
}

export function tipOf(place: GitPlace, branch: string): Promise<string | undefined> {
  return objectNamed(place, `refs/heads/${branch}`);
}

export async function isAncestor(place: GitPlace, commit: string, of: string): Promise<boolean> {
  return (await askGit(place, ['merge-base', '--is-ancestor', commit, of])) !== undefined;
}

/** False too if either is missing. */
export async function sharesHistory(place: GitPlace, a: string, b: string): Promise<boolean> {
  return (await tryGit(place, ['merge-base', a, b])).exitCode === 0;
}

/** Whether any of `tips` has the commit in its history. */
export async function isAmong(place: GitPlace, commit: string, tips: readonly string[]): Promise<boolean> {
  return (await git(place, ['rev-list', '-1', commit, '--not', ...tips])) === '';
}

/** The worktree that has the branch checked out, if one has. */
export async function checkoutOf(place: GitPlace, branch: string): Promise<string | undefined> {
  return (await git(place, ['for-each-ref', '--format=%(worktreepath)', `refs/heads/${branch}`])) || undefined;
}
