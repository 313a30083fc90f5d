import type { OwnerRule } from '../github/code-owners.ts';
import type { RemoteCheck } from '../github/pull-request.ts';
import type { GitHubTerms } from '../terms.ts';
import { clip, fenced, inert, lastLines, oneLine } from '../text.ts';

const MOST_OWNER_RULES = 100;
const MOST_REVIEW_CHARACTERS = 20_000;

export interface InlineComment {
  path: string;
  line: number | null;
  diffHunk: string;
  body: string;
}

/** What the brief says of the pull request that the work becomes. */
export function aboutPullRequest({ requiredChecks, owners }: GitHubTerms): string[] {
  const rule = ({ pattern, owners: names }: OwnerRule) => `${pattern} ${names.join(' ') || '(nobody)'}`;
  const rest = owners.length > MOST_OWNER_RULES ? '\n… see CODEOWNERS for the rest' : '';
  return [
    '## The pull request',
    'Handrail pushes your work and opens the pull request. A CI failure comes back to you under the same cap. Change nothing in .github/workflows or .github/actions unless the file list names it.',
    ...(requiredChecks.length > 0 ? ['GitHub requires these checks:', fenced(requiredChecks.join('\n'))] : []),
    ...(owners.length > 0
      ? [
          'These paths have code owners, who must review a change to them. Leave them alone unless the story needs it:',
          fenced(owners.slice(0, MOST_OWNER_RULES).map(rule).join('\n') + rest),
        ]
      : []),
  ];
}

export function ciFeedback(failures: readonly { check: RemoteCheck; output: string }[], others: string[]): string {
  return [
    "The checks passed here, but the repository's CI failed on your commit.",
    ...failures.flatMap(({ check, output }) => [
      check.job ? 'The check, and the end of its log:' : 'The check, and what it reports:',
      fenced(`${oneLine(check.name)} (${check.conclusion}) ${oneLine(check.url)}\n\n${output || '(nothing)'}`),
    ]),
    ...(others.length > 0 ? ['These failed too:', fenced(others.map((name) => oneLine(name)).join('\n'))] : []),
  ].join('\n\n');
}

/** A person's request for changes, as a note for the builder and the reviewer. */
export function reviewNote(by: string, body: string, comments: readonly InlineComment[]): string {
  const inline = comments.map(
    ({ path, line, diffHunk, body: text }) =>
      `${path}${line ? `:${line}` : ''}\n${lastLines(diffHunk, 3).replace(/^(?=.)/gm, '  | ')}\n${text.trim()}`,
  );
  const parts = [`${by} requested changes on the pull request.`, body.trim(), ...inline];
  return clip(inert(parts.filter(Boolean).join('\n\n')), MOST_REVIEW_CHARACTERS);
}
