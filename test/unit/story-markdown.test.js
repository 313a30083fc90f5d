import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { HandrailError } from '../../model/errors.ts';
import { readiness } from '../../model/readiness.ts';
import { isStoryId, slugOf } from '../../model/story.ts';
import { parseStory } from '../../model/story-markdown.ts';
import { storyMarkdown } from '../../model/story-template.ts';
import { holds } from '../support/property.js';

const CLEAN = `---
priority: P1
effort: S
---
# Slugs keep their digits

Free text.

## Acceptance criteria
- \`slug("Top 10")\` returns \`top-10\`
- Other slugs are as before

## Files
- src/__init__.py
- test/**
`;
const parse = async (text) => (await parseStory('slug', text)).story;

test('a story is read whole', async () => {
  expect(await parse(CLEAN)).toEqual({
    id: 'slug',
    title: 'Slugs keep their digits',
    body: 'Free text.',
    criteria: ['`slug("Top 10")` returns `top-10`', 'Other slugs are as before'],
    files: ['src/__init__.py', 'test/**'],
    priority: 'P1',
    effort: 'S',
  });
});

test.each([
  ['CRLF', (text) => text.replaceAll('\n', '\r\n')],
  ['CR', (text) => text.replaceAll('\n', '\r')],
  ['trailing spaces', (text) => text.replaceAll('\n', '  \n')],
  ['blank lines first', (text) => `\n\n${text}`],
  ['no-break spaces', (text) => text.replaceAll('- ', '-\u00a0')],
  ['star bullets', (text) => text.replace(/^- /gm, '* ')],
  ['numbers', (text) => text.replace(/^- /gm, '1. ')],
  ['pasted bullets', (text) => text.replace(/^- /gm, '• ')],
  ['bullets with no space', (text) => text.replace(/^- /gm, '-')],
  ['one bullet with no space', (text) => text.replace('- Other', '-Other')],
  ['check boxes', (text) => text.replace(/^- /gm, '- [ ] ')],
  ['an indented list', (text) => text.replace(/^- /gm, '    - ')],
  ['a loose list', (text) => text.replace(/^- /gm, '\n- ')],
  ['capitals and a colon', (text) => text.replace('criteria', 'Criteria:').replace('priority: P1', 'Priority: p1')],
  ['deeper headings', (text) => text.replaceAll('## ', '### ')],
  ['headings with no space', (text) => text.replace(/^(#+) /gm, '$1')],
  ['bold lines for headings', (text) => text.replace(/^## (.*)/gm, '**$1**')],
  ['labels for headings', (text) => text.replace(/^## (.*)/gm, '$1:')],
  ['labels with no blank line', (text) => text.replace(/\n\n## (.*)/g, '\n$1:')],
  ['underlined headings', (text) => text.replace(/^## (.*)/gm, '$1\n---')],
  ['comments', (text) => text.replace('## Files\n', '## Files\n<!-- - old.js -->\n')],
  ['paths in backticks, with remarks', (text) => text.replace(/^- (src.*|test.*)/gm, '- `$1` (new)')],
  ['paths with remarks', (text) => text.replace('.py', '.py - the fix')],
  ['paths on one line', (text) => text.replace('.py\n- ', '.py, ')],
  [
    'paths in a code block',
    (text) => text.replace('- src/__init__.py\n- test/**', '```\nsrc/__init__.py\ntest/**\n```'),
  ],
  ['paths with no bullets', (text) => text.replace(/^- (src|test)/gm, '$1')],
  ['Windows paths', (text) => text.replace('src/', '.\\src\\').replace('test/', 'test\\')],
  ["a formatter's escapes", (text) => text.replace('__init__', '\\_\\_init\\_\\_').replace('**', '\\*\\*')],
])('%s give the same story', async (_name, change) => {
  expect(await parse(change(CLEAN))).toEqual(await parse(CLEAN));
});

test('a heading in a code block is text, and criteria may be grouped and nested', async () => {
  const story = await parse(
    '# T\n```\n## Files\n- a\n```\n## Acceptance criteria\n### API\n- one\n  - part\n### UI\n- two\n## Notes\n- three',
  );
  expect(story).toMatchObject({ files: null, criteria: ['one\n- part', 'two'] });
  expect(story.body).toContain('- three');
});

test.each([
  [CLEAN.replace('P1', 'urgent'), 'slug.md:2: the priority "urgent"'],
  [CLEAN.replace('effort: S', 'effort: [S'), 'not valid YAML'],
  [CLEAN.replace('test/**', '../secrets'), 'slug.md:15: ../secrets is outside'],
  [CLEAN.replace(/- src[\s\S]*/, 'Only the slug file.'), 'slug.md:14: the Files section is not a list'],
])('what cannot be read is refused: %#', async (text, message) => {
  await expect(parse(text)).rejects.toThrow(message);
});

test.each([
  ['`slug("Top 10")` returns `top-10`', true],
  ['Search answers in under 200 ms', true],
  ['Deleting a todo removes it from the list', true],
  ['No TODO comments remain in the parser', true],
  ['handrail ship <story> prints the commit', true],
  ['Login works with an expired refresh token', true],
  ['Tests pass', true],
  ['数字はスラッグに残る', true],
  ['make it fast', false],
  ['The page should load quickly', false],
  ['It works as expected.', false],
  ['Better error handling', false],
  ['Clean, maintainable code', false],
  ['TODO', false],
  ['todo: write this', false],
  ['The limit is TBD', false],
  ['<describe the result>', false],
  ['[criterion here]', false],
  ['...', false],
  ['[ ]', false],
])('the criterion %j is ready: %s', async (criterion, isReady) => {
  const { problems } = readiness(await parseStory('s', `# T\n## Acceptance criteria\n- ${criterion}\n`));
  expect(problems).toHaveLength(isReady ? 0 : 1);
});

test('one vague criterion beside a testable one is only a warning', async () => {
  const verdict = readiness(await parseStory('s', '# T\n## Acceptance criteria\n- `a` is 1\n- It is fast\n'));
  expect(verdict).toEqual({ problems: [], warnings: [expect.stringContaining('s.md:4')] });
});

test('any mix of Markdown is read or refused, and never crashes', () => {
  const parts = [
    '---',
    '# T',
    '## Files',
    '## Acceptance criteria',
    '- ',
    '- a',
    '```',
    '<!--',
    '-->',
    'a: *b',
    'Files:',
    '\t',
    '**',
    '- \\',
    '> x',
  ];
  return holds(fc.array(fc.oneof(fc.constantFrom(...parts), fc.string())), async (lines) => {
    const outcome = await parseStory('s', lines.join('\n')).then(readiness, (error) => error);
    expect(outcome instanceof HandrailError || 'problems' in outcome).toBe(true);
  });
});

test('criteria survive being written to a story file', () =>
  holds(fc.array(fc.stringMatching(/^[A-Za-z`][ -~]{0,30}[a-z]$/), { minLength: 1 }), async (criteria) => {
    expect((await parse(storyMarkdown({ title: 'T', body: '', criteria, files: [] }))).criteria).toEqual(criteria);
  }));

test('every title gives a usable id', () =>
  holds(fc.string({ unit: 'grapheme', maxLength: 80 }), async (title) => {
    expect(isStoryId(slugOf(title))).toBe(true);
  }));

test.each([
  ['## Files', 'Do not touch these:'],
  ['## Acceptance criteria', 'It must never:'],
])('under %s, "%s" is refused, and not read as its opposite', async (heading, leadIn) => {
  await expect(parse(CLEAN.replace(heading, `${heading}\n${leadIn}`))).rejects.toThrow('its opposite');
});

test('the word Files above sentences is prose', async () => {
  const text = CLEAN.replace(/## Files.*/s, '').replace('Free text.', 'Files\n- are uploaded by users');
  expect((await parse(text)).files).toBeNull();
});

test("an issue's number in depends_on is never taken for a comment", async () => {
  const withNeeds = (typed) => parse(CLEAN.replace('effort: S', `depends_on: ${typed}`));
  expect((await withNeeds('#12 # login first')).dependsOn).toEqual(['12']);
  expect((await withNeeds('#12, #13')).dependsOn).toEqual(['12', '13']);
  await expect(withNeeds('#12 #13')).rejects.toThrow("not a story's id");
});
