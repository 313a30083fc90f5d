import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { chatting, withChat } from '../support/chat.js';
import { BRANCH, onGitHub, PR } from '../support/github.js';
import { writeFiles } from '../support/machine.js';
import { createProject, fix, MERGE, RIGHT, useMachine } from '../support/project.js';

const machine = useMachine();
const right = (mark = '') => ({ 'answer.txt': `right${mark}\n` });
const wrong = (mark = '') => ({ 'answer.txt': `wrong${mark}\n` });
const changed = (project) => project.git('diff', '--name-only', 'main...story/task');

describe('the workflow', () => {
  test("goes through a failed check and a review to a person's ship, and leaves the checkout clean", async () => {
    const project = await chatting(machine, {
      config: { agents: { reviewer: 'other' } },
      story: { reviewer: [fix('Say it twice.'), MERGE] },
    });
    expect(await project.status()).toMatchObject({ status: 'working', mode: 'chat', gate: null });
    expect((await project.run(['inbox'])).stdout).toBe('Nothing waits for you.');
    expect(await project.advance()).toMatchObject({ exitCode: 4, stderr: expect.stringContaining('no change') });

    project.write(wrong());
    expect(await project.run(['story', 'check'])).toMatchObject({
      exitCode: 3,
      stdout: expect.stringContaining('the answer is wrong'),
    });
    expect((await project.status()).cycles).toBe(0);
    const failed = {
      exitCode: 3,
      json: { status: 'fix-requested', cycles: 1, feedback: expect.stringContaining('the answer is wrong') },
    };
    expect(await project.advance()).toMatchObject(failed);
    expect(await project.advance()).toMatchObject(failed);

    project.write(right());
    expect(await project.advance()).toMatchObject({ exitCode: 4, json: { cycles: 2 } });
    expect(await project.brief()).toMatchObject({
      stage: 'follow-up 2 of 2',
      feedback: expect.stringContaining('Say it twice.'),
    });
    project.write(right(' right'));
    expect(await project.advance('--note', 'I read it.')).toMatchObject({
      exitCode: 0,
      json: { status: 'merge-ready' },
    });
    expect([await changed(project), project.runs('builder')]).toEqual(['answer.txt', []]);
    expect(await project.git('log', '--format=%s', 'main')).toBe('Change');

    expect(await project.decide('ship', 'task')).toMatchObject({
      exitCode: 0,
      screen: expect.stringContaining('I read it.'),
    });
    expect(await project.git('status', '--porcelain', '--', '.', ':!.handrail')).toBe('');
    expect([project.read('answer.txt'), await project.edit('answer.txt')]).toEqual(['right right\n', 2]);
  });

  test('the cap holds until a person retries', async () => {
    const project = await chatting(machine, { config: { review: { max_cycles: 0 } } });
    project.write(wrong());
    expect(await project.advance()).toMatchObject({ exitCode: 4, json: { status: 'capped' } });
    project.write(right());
    expect(await project.advance()).toMatchObject({ exitCode: 4, json: { status: 'capped' } });
    expect(await project.decide('retry', 'task', '--mine')).toMatchObject({ exitCode: 2 });
    expect(await project.decide('retry', 'task', '--note', 'Mind the case')).toMatchObject({ exitCode: 0 });
    expect((await project.brief()).notes).toEqual(['Mind the case']);
    expect((await project.advance()).json.status).toBe('merge-ready');
  });

  test('newer work voids the ship gate, and ship says when the checkout has moved on', async () => {
    const project = await chatting(machine);
    project.write(right(1));
    const { gate } = (await project.advance()).json;
    expect((await project.advance()).json.gate).toEqual(gate);
    project.write(right(2));
    const refused = await project.decide('ship', 'task');
    expect(refused.screen).toMatch(/has changed since this work was handed in.*Not shipped/s);
    expect(project.read('answer.txt')).toBe('right2\n');
    const { json } = await project.advance();
    expect([json.status, json.cycles, json.gate.digest === gate.digest]).toEqual(['merge-ready', 0, false]);
    await project.decide('ship', 'task');
    expect(await project.git('show', 'main:answer.txt')).toBe('right2');
  });

  test('the text and the checks are those of the activation, until a person says otherwise', async () => {
    const project = await chatting(machine);
    project.configure({ checks: { test: 'true' } });
    await project.story({ files: ['answer.txt', 'other.txt'] });
    await project.run(['story', 'deactivate']);
    await project.run(['story', 'activate', 'task']);
    project.write(wrong());
    expect([await project.edit('other.txt'), (await project.advance()).exitCode]).toEqual([2, 3]);
    await project.decide('retry', 'task');
    expect([await project.edit('other.txt'), (await project.advance()).exitCode]).toEqual([0, 0]);
  });

  test('work outside the list is refused before it spends a cycle, and a secret is never committed', async () => {
    const project = await chatting(machine);
    project.write({ ...right(), 'stray.txt': 'x' });
    expect(await project.run(['story', 'check'])).toMatchObject({
      exitCode: 3,
      stdout: expect.stringMatching(/files: .*stray.txt/),
    });
    expect(await project.advance()).toMatchObject({ exitCode: 4, stderr: expect.stringContaining('stray.txt') });
    rmSync(join(project.path, 'stray.txt'));
    project.write(right(` ${['ghp', 'aB3dE5fG7hJ9kL1mN3pQ5rS7tU9vW1xY3zA5'].join('_')}`));
    expect((await project.advance()).json).toMatchObject({ cycles: 1, feedback: expect.stringContaining('secret') });
    expect(await changed(project)).toBe('');
  });

  test('an ignored file cannot turn a check green', async () => {
    const project = await chatting(machine, {
      files: { '.gitignore': 'magic\n' },
      config: { checks: { test: 'test -e magic' } },
    });
    project.write({ ...right(), magic: '' });
    expect((await project.run(['story', 'check'])).exitCode).toBe(3);
  });

  test('it outlasts the engine', async () => {
    const project = await chatting(machine);
    await project.run(['down']);
    project.write(right());
    expect([await project.edit('answer.txt'), (await project.brief()).stage]).toEqual([0, 'building']);
    expect((await project.advance()).json.status).toBe('merge-ready');
  });

  test("a commit hook's rewrite ships, and reaches the checkout", async () => {
    const project = await createProject(machine);
    project.write({ '.git/hooks/pre-commit': '#!/bin/sh\necho "right, tidied" > answer.txt && git add answer.txt\n' });
    await project.story({});
    await withChat(project).run(['story', 'activate', 'task']);
    project.write({ ...right(), 'README.md': 'Changed.\n' });
    await project.advance();
    expect(await project.decide('ship', 'task')).toMatchObject({ exitCode: 0 });
    expect([project.read('answer.txt'), await project.git('diff', 'HEAD')]).toEqual(['right, tidied\n', '']);
  });
});

describe("the checkout's work", () => {
  test("leaves out what was there before, Handrail's own files, and another story's changes", async () => {
    const project = withChat(
      await createProject(machine, { files: { 'AGENTS.md': 'Be brief.\n', 'old.txt': 'old\n' } }),
    );
    for (const id of ['task', 'other']) await project.story({ id });
    project.write({ 'notes.txt': 'mine\n' });
    expect((await project.run(['story', 'activate', 'task'])).stderr).toMatch(/left out.*notes.txt/);
    await project.run(['hosts', 'install', 'codex', 'cursor']);
    await project.run(['wiki', 'capture', 'answers', 'Be right.']);
    project.write({ ...right(), 'AGENTS.md': project.read('AGENTS.md').replace('brief', 'kind') });
    rmSync(join(project.path, 'old.txt'));
    await project.run(['story', 'activate', 'other']);
    project.write({ 'other.txt': 'other\n' });
    await project.run(['story', 'activate', 'task']);
    await project.advance();
    expect(await changed(project)).toBe('AGENTS.md\nanswer.txt\nold.txt');
    expect(await project.git('show', 'story/task:AGENTS.md')).toBe('Be kind.');
    expect(await project.decide('ship', 'task')).toMatchObject({ exitCode: 0 });
    expect([project.read('notes.txt'), project.read('other.txt')]).toEqual(['mine\n', 'other\n']);
  });

  test('counts commits on a branch, and earlier changes when asked', async () => {
    const project = withChat(await createProject(machine));
    await project.story({});
    await project.git('switch', '-c', 'mine');
    await project.commit(right());
    await project.run(['story', 'activate', 'task']);
    expect((await project.advance()).stderr).toContain('--with-changes');
    await project.run(['story', 'activate', 'task', '--with-changes']);
    expect((await project.advance()).json.status).toBe('merge-ready');
  });

  test('that was committed to the base is pointed out, with the way back', async () => {
    const project = await chatting(machine);
    await project.commit(right());
    const [command] = /git switch .*/.exec((await project.advance()).stderr);
    await machine.exec('sh', ['-c', command], { cwd: project.path });
    expect((await project.advance()).json.status).toBe('merge-ready');
  });

  test('is merged with a base that has moved, or sent back for a conflict without spending a cycle', async () => {
    const project = await chatting(machine);
    await project.commit({ 'answer.txt': 'right of theirs\n', 'theirs.txt': 'new\n' });
    await project.git('switch', '-c', 'behind', 'HEAD~');
    project.write(right());
    expect((await project.advance()).json).toMatchObject({
      cycles: 0,
      feedback: expect.stringMatching(/conflicts with main in answer.txt/),
    });
    await project.git('stash', '--include-untracked');
    await project.git('merge', 'main');
    project.write(right(' of both'));
    expect([(await project.advance()).json.status, await changed(project)]).toEqual(['merge-ready', 'answer.txt']);
  });

  test('that a story stops tracking is not deleted by ship', async () => {
    const project = await chatting(machine, { files: { 'local.cfg': 'shared\n' }, story: { files: undefined } });
    project.write({ 'local.cfg': 'my only copy\n', '.gitignore': 'local.cfg\n' });
    await project.git('rm', '--cached', 'local.cfg');
    await project.advance();
    await project.decide('ship', 'task');
    expect(project.read('local.cfg')).toBe('my only copy\n');
  });

  test("names another story's work that it holds, what went straight to the base", async () => {
    const project = await chatting(machine, { story: { files: ['*.txt'] } });
    project.write({ 'first.txt': 'first\n', 'both.txt': 'first\n', 'older.md': 'older\n' });
    await project.story({ id: 'other', files: ['*.txt'] });
    await project.run(['story', 'activate', 'other']);
    project.write({ 'both.txt': 'first\nsecond\n', 'early.txt': '' });
    await project.git('add', 'early.txt');
    await project.git('commit', '-m', 'Early');
    expect((await project.advance()).json.notes.join()).toMatch(
      /unshipped work, in: both.txt \(task\).*straight to main.*early.txt.*left out: first.txt, older.md/,
    );
    expect(await project.git('diff', '--name-only', 'main...story/other')).toBe('both.txt');
  });

  test('that conflicts with the base stays with the chat, and is not handed on', async () => {
    const project = await chatting(machine, { story: { builder: [RIGHT] } });
    await project.commit(right(' of theirs'));
    await project.git('switch', '-c', 'behind', 'HEAD~');
    project.write(right());
    const { exitCode, stderr } = await project.run(['build', 'task', '--delegate', 'scripted']);
    expect([exitCode, stderr, project.runs('builder')]).toEqual([
      4,
      expect.stringContaining('conflicts with main'),
      [],
    ]);
  });

  test('is judged once when two calls hand it in, and cancel is no way round the cap', async () => {
    const project = await chatting(machine);
    project.write(wrong());
    await Promise.all([project.advance(), project.advance()]);
    expect((await project.status()).cycles).toBe(1);
    await project.run(['cancel', 'task']);
    expect(await project.run(['story', 'activate', 'task'])).toMatchObject({
      exitCode: 4,
      stderr: expect.stringContaining('Only a person'),
    });
  });

  test('belongs to one checkout', async () => {
    const project = await chatting(machine);
    await project.story({ id: 'other', files: ['other.txt'] });
    const cwd = join(machine.folder('second'), 'tree');
    await project.git('worktree', 'add', '--detach', cwd);
    expect((await project.run(['story', 'activate', 'task'], { cwd })).stderr).toContain(
      `is active in ${project.path}`,
    );
    await project.run(['story', 'activate', 'other'], { cwd });
    const exits = (options) => Promise.all(['answer.txt', 'other.txt'].map((path) => project.edit(path, options)));
    expect([await exits(), await exits({ cwd })]).toEqual([
      [0, 2],
      [2, 0],
    ]);
    writeFiles(cwd, { 'other.txt': 'x' });
    expect((await project.run(['story', 'advance', '--json'], { cwd })).json).toMatchObject({
      story: 'other',
      status: 'merge-ready',
    });
  });

  test('goes to a builder only when one is named', async () => {
    const project = await chatting(machine, {
      story: { files: ['*.txt'], builder: [`test -e begun.txt && ${RIGHT}`] },
    });
    project.write({ 'begun.txt': 'half\n' });
    expect(await project.build()).toMatchObject({ exitCode: 4, stderr: expect.stringContaining('built in a chat') });
    const { json } = await project.run(['build', 'task', '--delegate', 'scripted', '--json']);
    expect([json.status, json.mode, await changed(project)]).toEqual(['merge-ready', 'local', 'answer.txt\nbegun.txt']);
    expect((await project.run(['story', 'activate', 'task'])).stderr).toContain('is with scripted');
    expect(await project.decide('ship', 'task')).toMatchObject({ exitCode: 0 });
  });
});

test('questions wait for a person, five at most, and the answers reach the reviewer and the ledger', async () => {
  const project = await chatting(machine, {
    config: { agents: { reviewer: 'other' }, notify: { command: 'echo "$HANDRAIL_STATUS" >> "$SCRIPTS/pages"' } },
    story: { reviewer: [MERGE] },
  });
  await project.run(['story', 'ask', 'Upper case?', 'A full stop?']);
  expect((await project.run(['story', 'ask', '3?', '4?', '5?', '6?'])).exitCode).toBe(2);
  expect((await project.run(['inbox'])).stdout).toMatch(
    /waiting.*Open question 1: Upper case\?.*handrail story answer/s,
  );
  await expect.poll(() => project.noted('pages')).toEqual(['waiting']);
  expect((await project.run(['story', 'answer', 'Yes'])).exitCode).toBe(4);
  await project.decide('story', 'answer', 'Lower case');

  const asked = project.terminal(['story', 'answer']);
  await expect.poll(asked.screen).toContain('A full stop?');
  asked.type('None\r');
  await asked.exited;
  project.write(right());
  expect((await project.advance()).json).toMatchObject({ status: 'merge-ready', notes: [] });
  expect(project.prompt('reviewer', 1)).toMatch(/Upper case\?\nAnswer: Lower case.*Answer: None/s);
  expect((await project.ledger()).filter(({ type }) => type === 'answer')).toMatchObject([
    { by: 'Test User', relayed: false },
    { answer: 'None' },
  ]);
});

test("the wiki's lessons reach the briefs that they match", async () => {
  const project = withChat(await createProject(machine));
  const capture = (...args) => project.run(['wiki', 'capture', ...args, '--json']);
  await capture('Line endings', 'End with a newline.', '--path', '*.txt');
  expect((await capture('line endings', 'End with a newline.')).json.isNew).toBe(false);
  await capture('answers', 'Keep them short.');
  await capture('billing', 'Round down.', '--path', 'billing/**');
  expect([(await capture('../x', 'y'.repeat(601))).exitCode, (await capture('../x', 'y')).json.path]).toEqual([
    2,
    '.handrail/wiki/x.md',
  ]);
  project.write({
    '.handrail/wiki/typed.md': Buffer.from(
      '\ufeff# Typed\r\n\r\n**Paths:** `./answer.txt`, src/\r\n\r\nBy hand.\r\n',
      'utf16le',
    ),
  });

  for (const id of ['task', 'built']) await project.story({ id, files: ['answer.txt'], builder: [RIGHT] });
  await project.run(['story', 'activate', 'task']);
  await project.build('built');
  for (const text of [
    (await project.brief()).lessons,
    (await project.run(['wiki', 'inject'])).stdout,
    project.prompt('builder', 1, 'built'),
  ]) {
    expect(text).toMatch(/End with a newline.*By hand.*Keep them short/s);
    expect(text).not.toContain('Round down');
  }
  expect((await project.run(['wiki', 'inject', '--path', 'billing/tax.js'])).stdout).toBe('billing:\n- Round down.');
});

test.each([
  'Paths: lib/*.{js,ts}',
  'Paths:\n- docs\n- `lib/**`',
  '## Paths\n\n* lib/a.js',
  'paths: docs; .\\lib\\a.js.',
  'Paths: docs and lib/',
])('a page with %j is about lib/a.js, beside one that is too large', async (paths) => {
  const project = await createProject(machine, {
    files: { '.handrail/wiki/x.md': `A lesson.\n\n${paths}\n`, '.handrail/wiki/big.md': 'x'.repeat(70_000) },
  });
  expect(await project.run(['wiki', 'inject', '--path', 'lib/a.js'])).toMatchObject({
    stdout: 'x:\nA lesson.',
    stderr: expect.stringContaining('big.md'),
  });
});

test('watch notes changes that are made with no active story', async () => {
  const project = await chatting(machine);
  const look = async () => (await project.run(['hosts', 'watch', '--once', '--json'])).json;
  project.write(right());
  expect(await look()).toEqual([]);
  await project.run(['story', 'deactivate']);
  expect(await look()).toEqual([]);

  const watching = project.start(['hosts', 'watch']);
  project.write({ 'stray.txt': 'x' });
  await expect
    .poll(async () => (await project.run(['inbox'])).stdout)
    .toMatch(/hosts watch.*no active story: stray.txt\n/s);
  watching.kill();
  await watching;
});

describe('on GitHub', () => {
  async function activated() {
    const context = await onGitHub(machine);
    await withChat(context.project).run(['story', 'activate', '1']);
    return context;
  }

  test('an issue goes through red CI to a merge, and the checkout follows', async () => {
    const { project, github } = await activated();
    github.ci({ results: ['failure', 'success'], canRerun: false, log: 'too short' });
    project.write(right(1));
    expect((await project.advance()).json).toMatchObject({ cycles: 1, feedback: expect.stringContaining('too short') });
    project.write(right(2));
    expect((await project.advance()).json).toMatchObject({ status: 'merge-ready', pr: { number: PR } });
    await project.decide('ship', '1');
    expect([await project.git('status', '--porcelain'), await project.git('rev-parse', 'HEAD')]).toEqual([
      '',
      github.world.tipOf('main'),
    ]);
  });

  test("a person's push is not overwritten by the next advance", async () => {
    const { project, github, becomes, onRemote } = await activated();
    project.write(right(1));
    await project.advance();
    const head = github.push({ branch: BRANCH, files: { 'theirs.txt': 'kept\n' } });
    await becomes({ status: 'merge-ready', head }, '1');
    project.write(right(2));
    expect((await project.advance()).json.feedback).toContain('A person has pushed');
    expect(existsSync(join(project.path, 'theirs.txt'))).toBe(false);

    rmSync(join(project.path, 'answer.txt'));
    await project.git('merge', `origin/${BRANCH}`);
    project.write(right(2));
    expect((await project.advance()).json.status).toBe('merge-ready');
    expect(['answer.txt', 'theirs.txt'].map((file) => onRemote('show', `${BRANCH}:${file}`))).toEqual([
      'right2',
      'kept',
    ]);
  });
});

test("what a formatter rewrites in a chat's work ships, and reaches the checkout", async () => {
  const project = withChat(await createProject(machine));
  project.write({
    '.git/hooks/pre-commit': '#!/bin/sh\ngrep -q tidy answer.txt || { echo tidy >> answer.txt; exit 1; }',
  });
  await project.story({});
  await project.run(['story', 'activate', 'task']);
  project.write({ 'answer.txt': 'right\n' });
  expect((await project.run(['story', 'advance', '--json'])).json).toMatchObject({ status: 'merge-ready', cycles: 0 });
  expect(await project.decide('ship', 'task')).toMatchObject({ exitCode: 0 });
  expect([await project.git('show', 'main:answer.txt'), project.read('answer.txt')]).toEqual([
    'right\ntidy',
    'right\ntidy\n',
  ]);
});
