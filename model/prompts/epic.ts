import { MOST_QUESTIONS } from '../epic/lead.ts';
import type { Story } from '../story.ts';
import type { Terms } from '../terms.ts';
import { fenced } from '../text.ts';
import { prompt, quotedGuidance, quotedStory, READER_RULE } from './story.ts';

/** `asked` holds the questions of the one gate, once it has been passed. */
export function decompositionPrompt({ story, guidance }: Terms, notes: readonly string[], asked?: string): string {
  return prompt([
    '# Cut this epic into stories',
    `You are the lead. ${READER_RULE}`,
    ...quotedStory(story, notes),
    ...quotedGuidance(guidance),
    ...(asked
      ? [
          '## What you asked',
          fenced(asked),
          'Any answers are in the notes above. You cannot ask again: decide the rest, and record it as assumptions.',
        ]
      : []),
    '## Your reply',
    [
      '- Each story is one change that an agent can build and test alone. Together they meet every criterion of the epic.',
      '- Give each story criteria that a test could show to be true or false, each with a concrete input and result.',
      '- Stories that do not depend on each other are built at once. Add the label "complex" to one that should be built test-first.',
      '- Where the epic is silent, choose, and record the choice as an assumption.',
      ...(asked
        ? []
        : [
            `- Ask only at a real fork or blocker, where a wrong guess would waste the work. Then give no stories, and ${MOST_QUESTIONS} questions at most. You can ask once.`,
          ]),
    ].join('\n'),
    'End with one JSON object:',
    '{"stories": [{"title": <text>, "description": <text>, "acceptance_criteria": [<text>], "labels": [<text>], "depends_on": [<title>]}],\n "assumptions": [<text>], "questions": [<text>]}',
  ]);
}

export function spotCheckPrompt({ story, guidance }: Terms, stories: readonly Story[]): string {
  const quoted = ({ id, title, criteria, dependsOn = [] }: Story) =>
    fenced(
      [
        `${id}: ${title}`,
        ...criteria.map((criterion) => `- ${criterion}`),
        `Depends on: ${dependsOn.join(', ') || 'nothing'}`,
      ].join('\n'),
    );
  return prompt([
    "# Spot-check this epic's stories",
    `You are the lead. ${READER_RULE} The stories will be built as they are.`,
    ...quotedStory(story, []),
    '## Its stories',
    ...stories.map(quoted),
    ...quotedGuidance(guidance),
    '## Your reply',
    'Name each gap in a sentence: a criterion of the epic that no story covers, or a dependency that is missing. End with one JSON object:',
    '{"gaps": [<text>]}',
  ]);
}
