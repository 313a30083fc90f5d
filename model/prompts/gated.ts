import type { RecordedDecision } from '../gated/decisions.ts';
import { titleOf } from '../gated/decisions.ts';
import { type Plan, planText } from '../gated/plan.ts';
import { type Reading, readingLines } from '../gated/reading.ts';
import type { Terms } from '../terms.ts';
import { fenced } from '../text.ts';
import { quotedLessons } from '../wiki.ts';
import { prompt, quotedChecks, quotedFileList, quotedGuidance, quotedStory, READER_RULE } from './story.ts';

const DECISIONS_QUOTED = 150_000;

export function planPrompt(
  { story, config, guidance, lessons }: Terms,
  notes: readonly string[],
  decisions: readonly RecordedDecision[],
  earlier?: { plan: Plan; reading?: Reading },
): string {
  const points = earlier?.reading ? readingLines(earlier.reading) : [];
  return prompt([
    '# Plan this story',
    `You write the plan that a person approves before anything is built. ${READER_RULE}`,
    ...quotedStory(story, notes),
    '## Files',
    ...quotedFileList(story.files),
    '## Checks',
    quotedChecks(config),
    ...(decisions.length > 0
      ? ["## The project's recorded decisions", 'Read those that bear on the story.', fenced(listOf(decisions))]
      : []),
    ...quotedGuidance(guidance),
    ...quotedLessons(lessons),
    ...(earlier
      ? [
          '## The earlier plan',
          'Rewrite it, for the story and the notes as they are now.',
          fenced(planText(earlier.plan)),
        ]
      : []),
    ...(points.length > 0 ? ['The tech lead said of it:', fenced(points.join('\n'))] : []),
    '## Your reply',
    'A checkpoint is a state that can be seen to hold, in the order of the work. Give evidence for every criterion: the test or command that will show it. End with one JSON object:',
    '{"approach": <a few sentences>, "checkpoints": [<text>], "evidence": [{"criterion": <its number>, "proof": <text>}]}',
  ]);
}

const listOf = (decisions: readonly RecordedDecision[]) =>
  decisions.map((each) => `${each.path}: ${titleOf(each)}`).join('\n');

export function leadPrompt(
  { story }: Terms,
  decisions: readonly RecordedDecision[],
  subject: { what: 'plan' | 'change'; text: string; remark?: string },
): string {
  let room = DECISIONS_QUOTED;
  const quoted = decisions.map(({ path, text }) => {
    room -= text.length;
    return fenced(`${path}\n\n${room >= 0 ? text : `${titleOf({ path, text })}\n(Read the file for the rest.)`}`);
  });
  return prompt([
    `# Read this ${subject.what} against the project's decisions`,
    `You are the tech lead. ${READER_RULE}`,
    ...quotedStory(story, []),
    '## The recorded decisions',
    'One that is superseded, deprecated, rejected or only proposed does not bind.',
    ...quoted,
    `## The ${subject.what}`,
    ...(subject.remark ? [subject.remark] : []),
    fenced(subject.text),
    '## Your reply',
    'End with one JSON object:',
    '{"signal": "green" | "amber" | "red", "concerns": [<text>], "conflicts": [{"decision": <its path>, "why": <text>}], "superseding": <text or null>}',
    [
      '- `green`: it keeps to the decisions.',
      '- `amber`: it contradicts none, and a person should know your concerns.',
      '- `red`: it contradicts a decision that binds. In `superseding`, draft the Markdown of a record that would replace it, in the same form. Only a person can adopt that.',
    ].join('\n'),
  ]);
}
