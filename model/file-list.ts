import { posix } from 'node:path';
import { HandrailError } from './errors.ts';
import { LONGEST_GLOB } from './glob.ts';
import type { Located } from './markdown.ts';
import { withoutComments } from './text.ts';

/** The paths in one line of a story's `## Files`, as people write them: quoted, several, or with a remark after. */
export function fileEntries({ text, line }: Located, file: string): string[] {
  const refuse = (problem: string, fix: string) => new HandrailError('input', `${file}:${line}: ${problem}`, fix);
  if (text.length > LONGEST_GLOB)
    throw refuse(`this line of the file list is over ${LONGEST_GLOB} characters.`, 'Write one path a line.');

  return writtenPaths(withoutComments(text).trim().replaceAll('\t', ' ')).map((written) => {
    const [, not = '', rest = ''] = /^(!?)(.*)/s.exec(written) ?? [];
    if (!rest) throw refuse('no path follows the "!".', 'Give the path to take out, as "- !src/keys.js".');
    const slashed = withSlashes(
      rest.replace(/^["'“‘`](.*)["'”’`]$/, '$1').replace(/^\*\*([^*/]|[^*/].*[^*/])\*\*$/, '$1'),
    );
    const path = posix.normalize(slashed).replace(/^\/|\/$/g, '');
    if (path === '..' || /^(?:\.\.|[A-Za-z]:|~)\//.test(path) || rest.startsWith('\\\\'))
      throw refuse(
        `${written} is outside the repository.`,
        'Give the path from the root of the repository, as "- src/slug.js".',
      );
    return not + (path === '.' || path === '' ? '**' : path);
  });
}

function writtenPaths(line: string): string[] {
  const quoted = /^(?:`[^`]+`(?:,? and |[,;]? ?))+/.exec(line)?.[0];
  const paths = quoted
    ? [...quoted.matchAll(/`([^`]+)`/g)].map((match) => match[1] ?? '')
    : line
        .replace(/^\[([^\]]+)\]\(.*?\)(?=\s|$)/, '$1')
        .replace(/(?: [-–—#] |: | \([^()]*\)$).*/, '')
        .match(/(?:\{[^}]*\}|"[^"]*"|[^,;])+/g);
  return (paths ?? []).map((path) => path.trim().replace(/^["'“‘](!.*)["'”’]$/, '$1')).filter(Boolean);
}

/** Markdown formatters escape * and _; any other backslash is a Windows separator. */
function withSlashes(path: string): string {
  const isEscaped = path.includes('/') || /^\\[*_]/.test(path);
  return (isEscaped ? path.replace(/\\([*_[\]])/g, '$1') : path).replaceAll('\\', '/');
}
