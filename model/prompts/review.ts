import type { CheckResult } from '../check.ts';
import type { Commit } from '../round.ts';
import type { Story } from '../story.ts';
import type { Terms } from '../terms.ts';
import { fenced } from '../text.ts';
import type { Finding, Verdict } from '../verdict.ts';
import { prompt, quotedGuidance, quotedStory } from './story.ts';

export const DIFF_LIMIT = 200_000;

interface Evidence {
  commit: Commit;
  checks: readonly CheckResult[];
  diff: { text: string; whole: boolean };
  notes: readonly string[];
  /** Existing tests, and their configuration, that the change alters. */
  alteredTests: readonly string[];
  /** What a pipeline adds. */
  more?: readonly string[];
}

/** Holds nothing that the builder said. */
export function reviewPrompt(
  { story, guidance }: Terms,
  { commit, checks, diff, notes, alteredTests, more = [] }: Evidence,
): string {
  const outcomes = checks.map(({ name, outcome }) =>
    outcome === 'flaky' ? `- ${name}: flaky. It both failed and passed on this commit.` : `- ${name}: ${outcome}`,
  );
  return prompt([
    '# Review this change',
    'You are the reviewer. The current folder holds the commit under review. Read what you need, change nothing, and do not hand this on.',
    ...quotedStory(story, notes),
    '## Checks that Handrail ran on this commit',
    outcomes.join('\n'),
    ...(alteredTests.length > 0
      ? [
          '## Existing tests that it changes or deletes',
          'The checks passed with these changes. Make sure that the story calls for each, and that none weakens a test.',
          fenced(alteredTests.join('\n')),
        ]
      : []),
    ...more,
    ...quotedGuidance(guidance),
    '## The change',
    `This is \`git diff ${commit.fork} ${commit.head}\`${diff.whole ? '' : ', cut short: read the rest of the changed files yourself'}.`,
    fenced(diff.text),
    '## Your reply',
    'Judge every criterion from the code, not from its comments. Look for missed cases, and for tests that were weakened or that prove nothing. End with one JSON object:',
    '{"verdict": "merge" | "fix" | "rebuild",\n "criteria": [{"id": <number of the criterion>, "met": true | false}],\n "findings": [{"severity": "P0" | "P1" | "P2" | "P3", "file": <path or null>, "line": <number or null>, "text": <what is wrong, and how to see it>}]}',
    [
      '- `merge`: every criterion is met, and there is no P0 or P1 finding.',
      '- `fix`: the approach is sound, and the findings say what to change.',
      '- `rebuild`: the approach is wrong, and a person should decide.',
      '- P0 loses data or breaks security. P1 is wrong behaviour. P2 and P3 do not block.',
    ].join('\n'),
  ]);
}

export function describeFinding({ severity, file, line, text }: Finding): string {
  const place = file ? ` ${file}${line ? `:${line}` : ''}` : '';
  return `${severity}${place}: ${text}`;
}

export function reviewFeedback({ unmet, findings }: Verdict, story: Story): string {
  const points = [
    ...unmet.map((id) => `Criterion ${id} is not met: ${story.criteria[id - 1] ?? ''}`),
    ...findings.map(describeFinding),
  ];
  return `The checks passed, but the reviewer did not accept the change:\n\n${fenced(points.join('\n'))}`;
}
