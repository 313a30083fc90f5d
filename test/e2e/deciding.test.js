import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Connection } from '@temporalio/client';
import { expect, test } from 'vitest';
import { personAt } from '../support/gated.js';
import { writeFiles } from '../support/machine.js';
import { createProject, fix, MERGE, RIGHT, UNCONTAINED, useMachine, WRONG } from '../support/project.js';

const machine = useMachine();

async function built(story, options) {
  const project = await createProject(machine, options);
  await project.story({ builder: [RIGHT], ...story });
  return { project, ...(await project.build()).json };
}
const withReviewer = { config: { agents: { reviewer: 'scripted' } } };
const subjects = (project) => project.git('log', '--format=%s', 'main');

test('ship shows the evidence, asks, and squash-merges exactly that head, once', async () => {
  const { project, head } = await built({ builder: [WRONG, RIGHT], reviewer: [MERGE] }, withReviewer);
  expect((await project.run(['inbox', '--json'])).json).toMatchObject([{ story: 'task', gate: { kind: 'ship' } }]);

  const terminal = project.terminal(['ship', 'task']);
  await expect.poll(terminal.screen).toContain(`Squash ${head.slice(0, 8)} onto main?`);
  for (const part of ['answer.txt  +1 -0', 'test passed', 'scripted says merge'])
    expect(terminal.screen()).toContain(part);
  terminal.type('y');
  expect((await terminal.exited).exitCode).toBe(0);

  expect(await project.git('rev-parse', 'main^{tree}')).toBe(await project.git('rev-parse', `${head}^{tree}`));
  expect(project.read('answer.txt')).toBe('right 2\n');
  expect((await project.run(['inbox', '--json'])).json).toEqual([]);
  await expect
    .poll(() => project.ledger())
    .toContainEqual(expect.objectContaining({ type: 'decision', decision: 'approve', by: 'Test User' }));

  expect((await project.decide('ship', 'task')).exitCode).toBe(0);
  expect(await project.build()).toMatchObject({ exitCode: 0, json: { status: 'shipped' } });
  expect(await subjects(project)).toBe('Write the answer\nChange');
  expect(project.runs('builder')).toHaveLength(2);
});

test('pressing Enter is a no', async () => {
  const { project } = await built();
  const terminal = project.terminal(['ship', 'task']);
  await expect.poll(terminal.screen).toContain('onto main?');
  terminal.type('\r');
  expect((await terminal.exited).exitCode).toBe(4);
  expect((await project.status()).status).toBe('merge-ready');
});

test('only a person decides', async () => {
  const { project, gate } = await built();
  for (const args of [['ship'], ['approve'], ['approve', '--code'], ['retry'], ['reject', '--note', 'x']]) {
    expect(await project.run([...args, 'task', '--yes'])).toMatchObject({ exitCode: 4, stdout: '' });
  }
  for (const marker of ['HANDRAIL_DELEGATED', 'CLAUDECODE', 'CODEX_THREAD_ID', 'CURSOR_AGENT', 'AMP_THREAD_ID']) {
    const { exited } = project.terminal(['ship', 'task', '--yes'], { env: { [marker]: '1' } });
    expect(await exited).toMatchObject({ exitCode: 4, screen: expect.stringContaining(marker) });
  }
  expect((await project.status()).gate).toEqual(gate);
});

test('a base that is not checked out moves, and the checkout does not', async () => {
  const { project } = await built();
  await project.git('switch', '-c', 'other');
  expect((await project.decide('ship', 'task')).exitCode).toBe(0);
  expect(await project.git('show', 'main:answer.txt')).toBe('right 1');
  expect(existsSync(join(project.path, 'answer.txt'))).toBe(false);
});

test('if the base moved, the merged result is checked before it ships', async () => {
  const { project } = await built(
    {},
    { config: { checks: { test: 'ls *.txt | tr "\\n" " " >> "$SCRIPTS/checked"; echo . >> "$SCRIPTS/checked"' } } },
  );
  await project.commit({ 'later.txt': 'later' });
  expect((await project.decide('ship', 'task')).exitCode).toBe(0);
  expect(project.noted('checked')).toEqual(['answer.txt .', 'answer.txt later.txt .']);
  expect(await subjects(project)).toBe('Write the answer\nChange\nChange');
});

test('a merged result that fails goes back to the builder, and needs a new approval', async () => {
  const checks = { test: 'test ! -e rule.txt || test ! -e answer.txt || grep polite answer.txt' };
  const { project, gate } = await built(
    { files: ['answer.txt'], builder: [RIGHT, 'echo polite >> answer.txt'] },
    { config: { checks } },
  );
  await project.commit({ 'rule.txt': 'Be polite.' });

  expect(await project.decide('ship', 'task')).toMatchObject({
    exitCode: 4,
    screen: expect.stringContaining('on the merged result'),
  });
  expect(await subjects(project)).toBe('Change\nChange');
  const after = await project.status();
  expect(after).toMatchObject({ status: 'merge-ready', cycles: 0 });
  expect(after.gate.digest).not.toBe(gate.digest);
  expect((await project.decide('ship', 'task')).exitCode).toBe(0);
});

test('a conflict goes back to the builder, and its markers never ship', async () => {
  const { project } = await built({ builder: [RIGHT, 'true', 'echo "right, on both sides" > answer.txt'] });
  await project.commit({ 'answer.txt': 'right on main\n' });

  expect((await project.decide('ship', 'task')).exitCode).toBe(4);
  expect(project.prompt('builder', 2)).toMatch(/These files conflict.*\n\n```text\nanswer.txt/);
  expect(project.prompt('builder', 3)).toContain('still hold conflict markers');
  expect((await project.status()).notes).toEqual(['The work has had conflicts with main in: answer.txt']);
  expect((await project.decide('ship', 'task')).exitCode).toBe(0);
  expect(project.read('answer.txt')).toBe('right, on both sides\n');
});

test('stories that ship at the same moment all land', async () => {
  const project = await createProject(machine);
  const ids = ['one', 'two', 'three'];
  for (const id of ids) await project.story({ id, builder: [`echo ${id} > ${id}.txt`] });
  await project.run(['build', ...ids]);
  const results = await Promise.all(ids.map((id) => project.decide('ship', id)));
  expect(results.map(({ exitCode }) => exitCode)).toEqual([0, 0, 0]);
  expect(ids.map((id) => project.read(`${id}.txt`).trim())).toEqual(ids);
});

test.each([
  ['an edited file', 'README.md', ''],
  ['an untracked file', 'answer.txt', ''],
  ['an ignored file', 'answer.txt', 'answer.txt'],
])("ship never overwrites %s in the user's checkout", async (_name, file, ignored) => {
  const { project } = await built({ builder: [`${RIGHT}; echo more >> README.md`] });
  project.write({ [file]: 'my work', '.git/info/exclude': ignored });
  await project.git('config', 'merge.autoStash', 'true');

  expect((await project.decide('ship', 'task')).exitCode).toBe(4);
  expect(await project.status()).toMatchObject({
    status: 'merge-ready',
    reason: expect.stringMatching(`uncommitted work.*${file}`),
  });
  expect(project.read(file)).toBe('my work');
  expect(await subjects(project)).toBe('Change');

  await project.git('stash', '--all', '--', file);
  expect((await project.decide('ship', 'task')).exitCode).toBe(0);
});

test.each(['committed', 'uncommitted'])('a %s change after the checks voids the approval', async (kind) => {
  const { project, worktree } = await built();
  writeFileSync(join(worktree, 'answer.txt'), 'wrong, by hand');
  if (kind === 'committed') await project.git('-C', worktree, 'commit', '-am', 'By hand');

  expect((await project.decide('ship', 'task')).exitCode).toBe(4);
  expect(await subjects(project)).toBe('Change');
  expect((await project.status()).gate.kind).toBe('stuck');
  expect(await project.git('show', 'story/task:answer.txt')).toBe('wrong, by hand');
});

test("reject sends the person's words back, and spends no cycle", async () => {
  const { project, head } = await built({ builder: [WRONG, WRONG, RIGHT], reviewer: [MERGE] }, withReviewer);
  const note = 'Use "quotes", $HOME and ``` too.';
  expect((await project.decide('reject', 'task', '--note', note)).exitCode).toBe(0);
  expect(project.prompt('builder', 4)).toContain(`\`\`\`\`text\n${note}\n\`\`\`\``);
  expect(project.prompt('reviewer', 2)).toContain(note);
  const after = await project.status();
  expect(after).toMatchObject({ status: 'merge-ready', cycles: 2 });
  expect(after.head).not.toBe(head);

  // A restart is not an approval.
  await project.run(['down']);
  expect((await project.build()).json).toEqual(after);
});

test('a builder that ignores a rejection has not succeeded', async () => {
  const { project } = await built({ builder: [RIGHT, 'true'] });
  expect((await project.decide('reject', 'task', '--note', 'Change it.')).exitCode).toBe(4);
  expect((await project.status()).reason).toBe('The builder changed nothing in answer to your note.');
});

test('retry gives a fresh allowance, with a note and another agent', async () => {
  const { project, status } = await built({ builder: [WRONG, WRONG, WRONG, WRONG, WRONG, RIGHT] });
  expect(status).toBe('capped');
  expect((await project.decide('ship', 'task')).exitCode).toBe(4);

  expect(
    (await project.decide('retry', 'task', '--note', 'Say right.', '--delegate', 'other', '--local')).exitCode,
  ).toBe(0);
  expect(await project.status()).toMatchObject({ status: 'merge-ready', agent: 'other', cycles: 2 });
  expect(project.prompt('builder', 4)).toMatch(/Say right\.[\s\S]*the answer is wrong/);
  expect(project.noted('task/builder/4.env')).toContain('HANDRAIL_MODEL=other');
});

test("retry --mine checks and reviews a person's own edits, and runs no builder", async () => {
  const { project, worktree } = await built({ builder: [WRONG], reviewer: [MERGE] }, withReviewer);
  writeFileSync(join(worktree, 'answer.txt'), 'still wrong');
  expect((await project.decide('retry', 'task', '--mine')).exitCode).toBe(4);
  writeFileSync(join(worktree, 'answer.txt'), 'right, by hand');
  expect((await project.decide('retry', 'task', '--mine')).exitCode).toBe(0);
  expect(project.runs('builder')).toHaveLength(3);
  expect(project.prompt('reviewer', 1)).toContain('+right, by hand');
});

test('approve at the stuck gate overrules a reviewer, and the ship gate says so', async () => {
  const { project } = await built({ builder: [RIGHT, 'echo I disagree.'], reviewer: [fix('Taste.')] }, withReviewer);
  expect((await project.decide('approve', 'task')).exitCode).toBe(0);
  expect(await project.status()).toMatchObject({ status: 'merge-ready', notes: ['A person overruled the review.'] });
  expect(await subjects(project)).toBe('Change');
  expect((await project.decide('approve', 'task')).exitCode).toBe(0);
  expect((await project.status()).status).toBe('shipped');
});

test('approve at the stuck gate never overrules a check', async () => {
  const { project } = await built({ builder: [WRONG] });
  expect((await project.decide('approve', 'task')).exitCode).toBe(4);
  expect((await project.status()).status).toBe('capped');
  expect(project.runs('builder')).toHaveLength(6);
});

test("approve --code answers a gate through Temporal's own tools, and nothing else does", async () => {
  const { project } = await built();
  const codeNow = async () =>
    JSON.parse(/\{"decision".*\}/.exec((await project.decide('approve', 'task', '--code')).screen)[0]);
  const workflowId = await project.workflowId();
  const send = (input) =>
    machine.temporal('workflow', 'signal', '-w', workflowId, '--name', 'decide', '--input', input);

  const stale = await codeNow();
  await project.decide('reject', 'task', '--note', 'Again.');
  const fresh = await codeNow();
  const connection = await Connection.connect({ address: (await project.run(['up', '--json'])).json.address });
  const malformed = { metadata: { encoding: Buffer.from('json/plain') }, data: Buffer.from('{not json') };
  const target = { namespace: 'default', workflowExecution: { workflowId }, signalName: 'decide' };
  await connection.workflowService.signalWorkflowExecution({ ...target, input: { payloads: [malformed] } });
  await connection.close();
  for (const signal of [
    stale,
    { ...fresh, decision: 'retry' },
    { decision: 'approve', code: 'guess' },
    'approve',
    null,
  ]) {
    await send(JSON.stringify(signal));
  }
  const verified = async () =>
    (await machine.temporal('workflow', 'show', '-w', workflowId, '-o', 'json'))
      .match(/"data": *"[^"]+"/g)
      .filter((data) => atob(data.split('"')[3]).includes('Ignored')).length;
  // Malformed signals that arrive together are looked at once.
  await expect.poll(verified).toBeGreaterThanOrEqual(3);
  expect((await project.status()).status).toBe('merge-ready');

  await send(JSON.stringify(fresh));
  await expect.poll(async () => (await project.status()).status).toBe('shipped');
});

test('cancel ends the agent, keeps its work on the branch, and a new build gets a new branch', async () => {
  const project = await createProject(machine);
  await project.story({ builder: ['echo half > half.txt; echo > "$SCRIPTS/wrote"; hold never', RIGHT] });
  const following = project.build();
  await expect.poll(() => project.noted('wrote')).toHaveLength(1);

  expect(await project.run(['cancel', 'task', '--json'])).toMatchObject({ exitCode: 0, json: { status: 'cancelled' } });
  expect((await following).exitCode).toBe(4);
  expect(project.hasLiveAgent()).toBe(false);
  expect(await project.git('show', 'story/task:half.txt')).toBe('half');

  expect((await project.build()).json).toMatchObject({ status: 'merge-ready', branch: 'story/task-2' });
  await project.git('switch', 'story/task');
});

test('no key stays in the state folder once a story has ended', async () => {
  const { project } = await built();
  const [repository] = (await project.workflowId()).split('/');
  const folder = join(machine.env.HANDRAIL_HOME, 'repositories', repository, 'hand-offs/task/1');
  expect(readdirSync(folder)).toContain('private');
  await project.decide('ship', 'task');
  await expect.poll(() => readdirSync(folder)).not.toContain('private');
});

test('a rewound base voids the approval, since the branch now brings in more than was shown', async () => {
  const project = await createProject(machine);
  await project.commit({ 'withdrawn.txt': 'A mistake.' });
  await project.story({ builder: [RIGHT] });
  await project.build();
  await project.git('reset', '--hard', 'HEAD~1');

  expect(await project.decide('ship', 'task')).toMatchObject({
    exitCode: 4,
    screen: expect.stringContaining('withdrawn.txt'),
  });
  expect(await subjects(project)).toBe('Change');
});

test('retry --mine takes commits that a person made on the branch elsewhere', async () => {
  const { project, worktree } = await built({ builder: [WRONG] });
  await project.git('-C', worktree, 'switch', '--detach');
  await project.git('switch', 'story/task');
  await project.commit({ 'answer.txt': 'right, by hand' });
  await project.git('switch', 'main');

  expect((await project.decide('retry', 'task', '--mine')).exitCode).toBe(0);
  expect(await project.git('show', 'story/task:answer.txt')).toBe('right, by hand');
});

test.each([
  [
    'commits on a detached HEAD',
    'git switch -q --detach; echo half > half.txt; git add -A; git commit -qm mine',
    'half.txt',
  ],
  ['a repository of its own', 'git init -q pkg; echo half > pkg/half.txt', 'pkg/half.txt'],
])('cancel and gc keep the work of an agent that made %s', async (_name, script, file) => {
  const { project } = await built({ builder: [`${script}; exit 1`] }, UNCONTAINED);
  await project.run(['cancel', 'task']);
  await project.run(['gc']);
  expect(await project.git('show', `story/task:${file}`)).toBe('half');
});

test('cancel does not wait for a git filter that has stalled', async () => {
  const project = await createProject(machine, { files: { '.gitattributes': 'answer.txt filter=slow\n' } });
  await project.git(
    'config',
    'filter.slow.clean',
    `test -e '${project.scripts}/stalled' || { touch '${project.scripts}/stalled'; sleep 600; }; cat`,
  );
  await project.story({ builder: [RIGHT] });
  await project.run(['build', 'task', '--detach']);
  await expect.poll(() => project.noted('stalled')).toHaveLength(1);
  expect((await project.run(['cancel', 'task'])).exitCode).toBe(0);
  expect(await project.git('show', 'story/task:answer.txt')).toBe('right 1');
});

test('a base that is broken by itself keeps a good story waiting, and spends no run on it', async () => {
  const { project } = await built({}, { config: { checks: { test: 'test ! -e broken.txt' } } });
  await project.commit({ 'broken.txt': '' });
  expect((await project.decide('ship', 'task')).exitCode).toBe(4);
  expect(await project.status()).toMatchObject({ status: 'merge-ready', reason: expect.stringContaining('Mend main') });
  expect(project.runs('builder')).toHaveLength(1);
});

test.each([[[]], [['--mine']]])('retry %j brings in a fix that was committed to the base', async (flags) => {
  const { project, status } = await built(
    { files: ['answer.txt'] },
    { config: { checks: { test: 'test -e mended.txt' } } },
  );
  expect(status).toBe('capped');
  await project.commit({ 'mended.txt': '' });
  expect((await project.decide('retry', 'task', ...flags)).exitCode).toBe(0);
});

test('ship says when the story has newer text than the work was judged by', async () => {
  const { project } = await built();
  await project.story({ text: '# Other\n## Acceptance criteria\n- `b` is 2' });
  expect((await project.decide('ship', 'task')).screen).toContain('judged by its earlier text');
});

test("cancel puts back a branch that was deleted, and gc goes on naming it after the story's next hand-off", async () => {
  const { project, worktree, head } = await built();
  await project.git('worktree', 'remove', worktree);
  await project.git('branch', '-D', 'story/task');
  await project.run(['cancel', 'task']);
  expect(await project.git('rev-parse', 'story/task')).toBe(head);
  await project.build();
  expect((await project.run(['gc', '--json'])).json.kept.map(({ what }) => what)).toEqual(['story/task']);
});

test('the stuck gate shows how the check failed, and says that the builder changed nothing', async () => {
  const check = 'test ! -e answer.txt || { seq 40; echo "not ok 3 - keeps digits"; seq 40; exit 1; }';
  const project = await createProject(machine, { config: { checks: { test: check }, review: { max_cycles: 1 } } });
  await project.story({ builder: ['echo wrong > answer.txt'] });
  const { stdout, stderr } = await project.run(['build', 'task']);
  expect(stdout).toMatch(/From its output\n +not ok 3 - keeps digits\n\n.*changed nothing in its last follow-up/s);
  expect(stderr.match(/committed \w+|nothing has changed/g)).toEqual([
    expect.stringContaining('committed'),
    'nothing has changed',
  ]);
});

test('when the reviewer breaks, the next steps are about the review', async () => {
  const { project } = await built({ builder: [RIGHT], reviewer: ['echo LGTM'] }, withReviewer);
  expect((await project.run(['status', 'task'])).stdout).toMatch(
    /retry task +judge the same work again.*approve task/s,
  );
});

test("the builder's claim is not shown for a person's own edits", async () => {
  const builder = [`${WRONG}; printf '## What I proved\\nIt works.'`];
  const { project } = await built({ builder }, { config: { review: { max_cycles: 0 } } });
  expect((await project.run(['status', 'task'])).stdout).toContain('It works.');
  writeFiles((await project.status()).worktree, { 'answer.txt': 'right' });
  expect(await project.decide('retry', 'task', '--mine')).toMatchObject({ exitCode: 0 });
  expect((await project.run(['status', 'task'])).stdout).not.toContain('It works.');
});

test('inbox lists every repository from outside one, and Ctrl-C at a gate leaves it', async () => {
  const { project } = await built({ builder: [RIGHT] });
  const { json } = await machine.run(['inbox', '--json']);
  expect(json).toContainEqual(expect.objectContaining({ repository: project.path, status: 'merge-ready' }));

  const terminal = project.terminal(['inbox']);
  await personAt(terminal).picks('Read one, and decide?', 'task, at the ship gate');
  await expect.poll(terminal.screen).toContain('Leave it waiting');
  terminal.type('\x03');
  expect(await terminal.exited).toMatchObject({ exitCode: 0 });
});
