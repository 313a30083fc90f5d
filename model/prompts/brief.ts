import { judgesMessages } from '../git-hooks.ts';
import type { Terms } from '../terms.ts';
import { counted } from '../text.ts';
import { quotedLessons } from '../wiki.ts';
import { aboutPullRequest } from './github.ts';
import {
  OWN_WORK_RULE,
  prompt,
  quotedChecks,
  quotedEpic,
  quotedFileList,
  quotedGuidance,
  quotedStory,
  WORKTREE_RULES,
} from './story.ts';

const GUIDANCE_LIMIT = 6000;

type Brief = Pick<Terms, 'story' | 'config' | 'guidance' | 'github' | 'epic' | 'lessons' | 'hooks'>;

/** The same for every agent. A follow-up repeats it all, since not every agent remembers. */
export function brief(
  { story, config, guidance, github, epic, lessons, hooks }: Brief,
  notes: readonly string[],
  feedback?: string,
  /** For a cloud: where its worktree comes from, and how the work gets back. */
  delivery?: string[],
): string {
  return prompt([
    '# Build this story',
    'You are the builder. You work unattended in a git worktree, which is the current folder. Nobody can answer a question.',
    ...(delivery ?? []),
    ...quotedStory(story, notes),
    ...quotedEpic(epic),
    '## Files',
    ...quotedFileList(story.files),
    '## Checks',
    'Handrail commits what you leave and runs these itself, in a clean worktree without ignored files. Run them before you finish.',
    quotedChecks(config),
    ...(github ? aboutPullRequest(github) : []),
    '## Rules',
    [
      `- A failed check or a reviewer's findings come back to you as a follow-up. The cap is ${counted(config.review.max_cycles, 'follow-up')} in all; then a person takes over.`,
      '- Do not weaken, skip or delete a test to make a check pass.',
      ...(delivery ? [OWN_WORK_RULE] : WORKTREE_RULES),
    ].join('\n'),
    ...quotedGuidance(guidance),
    ...quotedLessons(lessons),
    ...(feedback
      ? ['## Follow-up', 'Your earlier work is in the worktree. It came back for this reason.', feedback]
      : []),
    '## Your reply',
    ...(judgesMessages(hooks)
      ? [
          'A commit-msg hook judges the message. Give a line `Commit message: <subject>` for the whole story, in the style of `git log`.',
        ]
      : []),
    'End it with a section headed `## What I proved`: for each criterion, what you ran and what you saw. Say what you did not verify.',
  ]);
}

/** Keeps the start of each section, so that a long first one cannot crowd out the rules after it. */
export function abridge(text: string, limit = GUIDANCE_LIMIT): string {
  const whole = text.replace(/\r\n/g, '\n').trim();
  if (whole.length <= limit) return whole;
  const sections = whole.split(/\n(?=#{1,3} )/).slice(0, limit / 100);
  const shares = new Map<string, number>();
  let left = limit;
  for (const [index, section] of sections.toSorted((a, b) => a.length - b.length).entries()) {
    const share = Math.min(section.length, Math.floor(left / (sections.length - index)));
    shares.set(section, share);
    left -= share;
  }
  const cut = (section: string) => {
    const kept = section.slice(0, shares.get(section));
    return kept === section ? kept : `${kept.replace(/\s+\S{0,40}$/, '')} […]\n`;
  };
  return `${sections.map(cut).join('\n')}\n(Abridged. Read AGENTS.md for the rest.)`;
}
