import { HandrailError } from '../../model/errors.ts';
import type { Change, Commit } from '../../model/round.ts';
import { askGit, entries, GitError, type GitPlace, git, tryGit } from './git.ts';

const CHANGES_KEPT = 100;

/** What `tip` changes, measured from where it last met the base. */
export async function describeBranch(
  place: GitPlace,
  tip: string,
  baseRef: string,
): Promise<{ commit: Commit; paths: string[] }> {
  const revisions = await git(place, ['rev-parse', `${tip}^{tree}`, `${baseRef}...${tip}`]);
  const [tree = '', head = '', , excluded] = revisions.split('\n');
  if (!excluded)
    throw new HandrailError('blocked', 'The branch shares no history with its base.', `Rebase it onto ${baseRef}.`);
  const fork = excluded.slice(1);
  // A rename counts as its two paths, so that a file cannot be moved in from outside the file list.
  const numbers = await git(place, ['diff-tree', '-r', '-z', '--numstat', '--no-renames', fork, head]);
  return described({ head, tree, fork }, entries(numbers));
}

/**
 * The same, from a log of the branch that `HISTORY_FORMAT` heads, if it is one plain commit.
 * Most branches are, and this spares them two processes.
 */
export function describeLoneCommit(log: string): ReturnType<typeof described> | undefined {
  const [, head = '', tree = '', fork = '', numbers] =
    /^\0(\w+) (\w+) (\w+)\n\n((?:[\d-]+\t[\d-]+\t.+\n)+)\ndiff --git /.exec(log) ?? [];
  // A rename or a quoted path would have to be taken apart.
  if (!numbers || log.includes('\n\0') || / => |\t"/.test(numbers)) return undefined;
  return described({ head, tree, fork }, numbers.slice(0, -1).split('\n'));
}

export const HISTORY_FORMAT = ['--format=%x00%H %T %P', '--numstat', '--ignore-submodules=none'];

function described(ids: Omit<Commit, 'diffstat'>, numbers: string[]): { commit: Commit; paths: string[] } {
  const changes = numbers.map((entry): Change => {
    const [added, removed, ...path] = entry.split('\t');
    const count = (text?: string) => (text === '-' ? null : Number(text));
    return { path: path.join('\t'), added: count(added), removed: count(removed) };
  });
  const sum = (side: 'added' | 'removed') => changes.reduce((total, change) => total + (change[side] ?? 0), 0);
  const diffstat = {
    changes: changes.slice(0, CHANGES_KEPT),
    files: changes.length,
    added: sum('added'),
    removed: sum('removed'),
  };
  return { commit: { ...ids, diffstat }, paths: changes.map(({ path }) => path) };
}

export async function patchOf(place: GitPlace, { fork, head }: Commit, maxBytes: number) {
  const args = ['diff-tree', '--patch', '--find-renames', '--no-ext-diff', '--no-textconv', fork, head];
  const result = await tryGit(place, args, { maxBytes });
  if (result.exitCode !== 0 && !result.cutShort) throw new GitError(args, result);
  return { text: result.stdout.toString(), whole: !result.cutShort };
}

/** Those of `paths` that still hold conflict markers in `commit`. */
export async function withConflictMarkers(place: GitPlace, commit: string, paths: string[]): Promise<string[]> {
  if (paths.length === 0) return [];
  const search = ['--literal-pathspecs', 'grep', '-z', '-l', '-E', '^(<<<<<<<|>>>>>>>) ', commit, '--', ...paths];
  return entries(await askGit(place, search)).map((match) => match.slice(commit.length + 1));
}
