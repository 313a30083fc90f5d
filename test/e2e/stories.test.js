import { existsSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createProject, RIGHT, useMachine, verdict } from '../support/project.js';

const machine = useMachine();
const storyWith = (criteria, rest = '') => `# A story\n\n## Acceptance criteria\n${criteria}\n${rest}`;
const statuses = async (project) =>
  (await project.run(['story', 'list', '--json'])).json.map(({ story, status }) => `${story} ${status}`);

test('a new story is a draft until its placeholder is filled in and it is made Ready', async () => {
  const project = await createProject(machine);
  const { json } = await project.run(['story', 'new', 'Slugs keep their digits', '--json']);
  expect(json).toMatchObject({
    story: 'slugs-keep-their-digits',
    path: '.handrail/stories/slugs-keep-their-digits.md',
  });
  expect(await statuses(project)).toEqual(['slugs-keep-their-digits draft']);
  expect(await project.build(json.story)).toMatchObject({
    exitCode: 4,
    stderr: expect.stringContaining('handrail story ready'),
  });
  expect(await project.run(['story', 'ready', json.story])).toMatchObject({
    exitCode: 4,
    stderr: expect.stringContaining('.md:6:'),
  });

  project.write({ [json.path]: project.read(json.path).replace(/TODO.*/, '`slug("Top 10")` returns `top-10`') });
  expect((await project.run(['story', 'ready', json.path, '--json'])).json).toMatchObject({ files: null });
  expect(await statuses(project)).toEqual(['slugs-keep-their-digits ready']);
  expect((await project.run(['story', 'new', 'Slugs keep their digits'])).exitCode).toBe(2);
  expect(project.read(json.path)).toContain('top-10');
});

test.each([
  ['no criteria', '# A story\n\nDo the thing.\n', 'has no acceptance criteria'],
  ['a placeholder', storyWith('- `a` is 1\n- TBD'), 'bad.md:5: "TBD" is a placeholder'],
  ['only vague words', storyWith('- make it fast'), 'bad.md:4: "make it fast" is too vague'],
])('ready refuses a story with %s, says what to add, and freezes none of those named', async (_name, text, message) => {
  const project = await createProject(machine);
  project.write({ '.handrail/stories/bad.md': text, '.handrail/stories/good.md': storyWith('- `a` is 1') });
  const { exitCode, stderr } = await project.run(['story', 'ready', 'good', 'bad']);
  expect(exitCode).toBe(4);
  expect(stderr).toContain(message);
  expect(stderr).toContain('such as');
  expect(await statuses(project)).toEqual(['bad draft', 'good draft']);
});

test('an edit changes nothing until the story is made Ready again, and build says so', async () => {
  const project = await createProject(machine, { config: { review: { max_cycles: 0 } } });
  await project.story({
    text: storyWith('- `first` holds', '## Files\n- answer.txt'),
    builder: [`${RIGHT}; touch extra.txt`],
  });
  project.write({ '.handrail/stories/task.md': storyWith('- `second` holds', '## Files\n- "*.txt"') });

  const { stderr, json } = await project.build();
  expect(stderr).toContain('has changed since it was made Ready');
  expect(json.reason).toContain('extra.txt');
  expect(project.prompt('builder', 1)).toContain('`first` holds');

  await project.run(['story', 'ready', 'task']);
  expect((await project.decide('retry', 'task')).exitCode).toBe(0);
  expect(project.prompt('builder', 2)).toContain('`second` holds');
});

test('a story keeps the config that it started with', async () => {
  const project = await createProject(machine, { config: { checks: { test: 'test ! -e answer.txt' } } });
  await project.story({ builder: [`hold go; ${RIGHT}`] });
  await project.run(['build', 'task', '--detach']);
  project.configure({ checks: { test: 'true' } });
  project.release('go');
  expect((await project.build()).json.status).toBe('capped');
});

test('freezing twice adds nothing, and a frozen story needs no file', async () => {
  const project = await createProject(machine);
  await project.story({ builder: [RIGHT] });
  const tip = await project.git('rev-parse', 'refs/handrail/ledger');
  await project.story({});
  expect(await project.git('rev-parse', 'refs/handrail/ledger')).toBe(tip);
  rmSync(join(project.path, '.handrail/stories/task.md'));
  expect((await project.build()).json.status).toBe('merge-ready');
});

test('the ledger remembers a shipped story for another state folder, and passes git fsck', async () => {
  const project = await createProject(machine);
  await project.story({ builder: [RIGHT] });
  await project.build();
  await project.decide('ship', 'task');
  const elsewhere = { env: { HANDRAIL_HOME: machine.folder('other state') } };
  expect(await project.build('task', elsewhere)).toMatchObject({ exitCode: 0, json: { status: 'shipped' } });
  expect(project.runs('builder')).toHaveLength(1);
  expect(await project.git('fsck', '--strict', '--no-dangling')).toBe('');
});

test('a file as Windows saves it is the same story and the same config', async () => {
  const project = await createProject(machine);
  const text = storyWith('- `café` is 1', '## Files\n- src/a.js');
  await project.story({ text });
  const asUtf16 = (plain) =>
    Buffer.from(`\ufeff${plain.replaceAll('\n', '\r\n').replaceAll(' = ', '\u00a0=\u00a0')}`, 'utf16le');
  project.write({
    '.handrail/stories/task.md': asUtf16(text),
    '.handrail/config.toml': asUtf16(project.read('.handrail/config.toml')),
  });
  expect((await project.run(['story', 'ready', 'task'])).stdout).toContain('already Ready');
  expect((await project.run(['doctor'])).exitCode).toBe(0);

  project.write({ '.handrail/stories/task.md': Buffer.from(text, 'latin1') });
  expect(await project.run(['story', 'ready', 'task'])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('task.md:4: this is not UTF-8'),
  });
});

const DRAFT = verdict({ title: 'Answer rightly', criteria: ['`answer.txt` says right'], questions: [] });

test('--goal drafts, freezes and builds a story, and the same goal attaches to it', async () => {
  const project = await createProject(machine);
  project.script('goal', { drafter: [`touch scribble; ${DRAFT}`] });
  project.script('answer-rightly', { builder: [RIGHT] });
  const args = ['build', '--goal', 'Give the right answer.\n## Files\n- nothing.txt', '--json'];

  const { json } = await project.run(args);
  expect(json).toMatchObject({ story: 'answer-rightly', status: 'merge-ready' });
  expect(project.prompt('builder', 1, 'answer-rightly')).toMatch(
    /Give the right answer\..*1\. `answer.txt` says right/s,
  );
  expect(await project.git('diff', '--name-only', 'main', json.branch)).toBe('answer.txt');
  expect(existsSync(join(project.path, 'scribble'))).toBe(false);
  expect((await project.run(args)).json).toEqual(json);
  expect(project.runs('drafter', 'goal')).toHaveLength(1);
});

test('a goal whose draft failed is drafted again on the base as it is by then', async () => {
  const project = await createProject(machine);
  project.script('goal', { drafter: [`test -e needed || exit 1; ${DRAFT}`] });
  project.script('answer-rightly', { builder: [RIGHT] });
  const build = async () => (await project.run(['build', '--goal', 'Give the right answer.'])).exitCode;
  expect(await build()).toBe(4);
  await project.commit({ needed: '' });
  expect(await build()).toBe(0);
});

test('on a terminal, the drafted criteria are shown first, and a no keeps them as a draft', async () => {
  const project = await createProject(machine);
  project.script('goal', { drafter: [DRAFT] });
  const args = ['build', '--goal', 'Give the right answer.'];
  const terminal = project.terminal(args);
  await expect.poll(terminal.screen).toMatch(/`answer.txt` says right.*Build it to these criteria\?/s);
  terminal.type('n');
  expect((await terminal.exited).exitCode).toBe(4);
  expect(await statuses(project)).toEqual(['answer-rightly draft']);
});

test.each([
  ['asks', { criteria: [], questions: ['Which page is slow?'] }, 'Which page is slow?'],
  ['is vague itself', { title: 'Speed', criteria: ['It is fast'] }, 'What should be different afterwards?'],
])('a vague goal is exit 4 with questions when the agent %s', async (_name, reply, question) => {
  const project = await createProject(machine);
  project.script('goal', { drafter: [verdict(reply)] });
  expect(await project.run(['build', '--goal', 'make it fast'])).toMatchObject({
    exitCode: 4,
    stderr: expect.stringContaining(question),
  });
  expect(readdirSync(join(project.path, '.handrail'))).toEqual(['config.toml']);
});

test('front matter is read', async () => {
  const project = await createProject(machine);
  project.write({ '.handrail/stories/task.md': `---\npriority: P1\neffort: S\n---\n${storyWith('- `a` is 1')}` });
  expect((await project.run(['story', 'ready', 'task', '--json'])).json).toMatchObject({ priority: 'P1', effort: 'S' });
});

test('after the repository moves, an unfinished story goes on from its branch and is not built twice', async () => {
  const project = await createProject(machine);
  await project.story({ builder: [RIGHT] });
  const { head } = (await project.build()).json;
  renameSync(project.path, `${project.path} moved`);
  project.path += ' moved';

  expect(await project.status()).toMatchObject({ status: 'merge-ready', branch: 'story/task' });
  expect((await project.build()).json).toMatchObject({ status: 'merge-ready', head });
  expect(project.runs('builder')).toHaveLength(1);
});
