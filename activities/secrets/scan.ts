import { extname } from 'node:path';
import { HandrailError } from '../../model/errors.ts';
import type { Commit } from '../../model/round.ts';
import { outsideFileList } from '../../model/scope.ts';
import { findSecrets, type Secret } from '../../model/secrets.ts';
import { HISTORY_FORMAT } from '../git/diff.ts';
import { GitError, type GitPlace, tryGit } from '../git/git.ts';

const MAX_SCANNED_BYTES = 128 * 1024 * 1024;
const LINTED_AT_ONCE = 256 * 1024;
const OVERLAP = 8 * 1024;
const MOST_LEAKS = 50;

/** The first two flag every example address. The third would let an agent silence the scan with a comment. */
const UNUSED_RULES = /basicauth|database-connection-string|filter-comments/;

export interface Leak {
  commit: string;
  path: string;
  line: number;
  what: string;
}

interface Addition {
  commit: string;
  path: string;
  line: number;
  text: string;
}

/** The secrets that any unpublished commit of the branch adds, oldest first. */
export async function scanCommits(
  place: GitPlace,
  { fork, head, published = fork }: Pick<Commit, 'fork' | 'head'> & { published?: string },
  secrets: Secret[],
  allowed: string[],
): Promise<Leak[]> {
  return scanHistory(await readHistory(place, head, [fork, published]), secrets, allowed);
}

/** The commits of `tip` that are in none of `known`, oldest first, with their patches. */
export async function readHistory(place: GitPlace, tip: string, known: string[]): Promise<string> {
  const args = [
    ...['-c', 'core.quotePath=false', 'log', '--reverse', '--topo-order', ...HISTORY_FORMAT, '--patch', '--unified=0'],
    // --text, since an agent's .gitattributes could call any file binary.
    ...['--remerge-diff', '--text', '--find-renames', '--no-prefix', '--no-color', '--no-ext-diff', '--no-textconv'],
    ...['--no-show-signature', '--inter-hunk-context=0', '--submodule=short', tip, '--not', ...known, '--'],
  ];
  const result = await tryGit(place, args, { maxBytes: MAX_SCANNED_BYTES });
  if (result.cutShort === 'size') {
    const message = `The branch changes more than ${MAX_SCANNED_BYTES / 2 ** 20} MiB, which is too much to scan for secrets.`;
    throw new HandrailError('blocked', message, 'Take the large files out of its commits.');
  }
  if (result.exitCode !== 0) throw new GitError(['log'], result);
  return result.stdout.toString();
}

/** The secrets that any commit of a history adds. One that a later commit removes would be published too. */
export async function scanHistory(history: string, secrets: Secret[], allowed: string[]): Promise<Leak[]> {
  const leaks: Leak[] = [];
  for (const { text, line, ...source } of additionsIn(history)) {
    const found = findSecrets(text, secrets);
    for (let start = 0; start < text.length; start += LINTED_AT_ONCE) {
      const hits = await lint(text.slice(start, start + LINTED_AT_ONCE + OVERLAP), source.path);
      found.push(...hits.map(({ index, what }) => ({ index: start + index, what })));
    }
    if (found.length === 0 || (allowed.length > 0 && outsideFileList([source.path], allowed).length === 0)) continue;
    const byLine = new Map(
      found
        .slice(0, MOST_LEAKS)
        .reverse()
        .map(({ index, what }) => [text.slice(0, index).split('\n').length - 1, what]),
    );
    leaks.push(...[...byLine].map(([offset, what]) => ({ ...source, line: line + offset, what })));
    if (leaks.length >= MOST_LEAKS) break;
  }
  return leaks;
}

/** Each run of added lines. A line of content always starts with + or -, so it cannot pass for a header. */
function* additionsIn(log: string): Generator<Addition> {
  for (const entry of log.split(/(?:^|\n)\0/).slice(1)) {
    const commit = entry.slice(0, entry.indexOf(' '));
    for (const file of entry.split('\ndiff --git ').slice(1)) {
      const [header = '', ...hunks] = file.split('\n@@ ');
      const path = /\n\+\+\+ "?(.*?)"?\t?$/.exec(header)?.[1] ?? '';
      for (const hunk of hunks) {
        const added = hunk.split('\n').flatMap((line) => (line.startsWith('+') ? line.slice(1) : []));
        if (added.length > 0) yield { commit, path, line: Number(/\+(\d+)/.exec(hunk)?.[1]), text: added.join('\n') };
      }
    }
  }
}

async function lint(content: string, filePath: string) {
  const [{ lintSource }, preset] = await Promise.all([
    import('@secretlint/core'),
    import('@secretlint/secretlint-rule-preset-recommend'),
  ]);
  const rules = preset.rules
    .filter(({ meta }) => !UNUSED_RULES.test(meta.id))
    .map((rule) => ({ id: rule.meta.id, rule }));
  const { messages } = await lintSource({
    source: { content, filePath, ext: extname(filePath), contentType: 'text' },
    options: { config: { rules }, noPhysicFilePath: true },
  });
  return messages.map(({ range: [index], ruleId }) => ({
    index,
    what: `a key or token (${ruleId.replace(/.*rule-/, '')})`,
  }));
}
