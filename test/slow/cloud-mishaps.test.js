import { expect, test } from 'vitest';
import { held, right, TOKEN, withClouds, wrong } from '../support/clouds.js';
import { BRANCH } from '../support/github.js';
import { writeFiles } from '../support/machine.js';
import { useMachine } from '../support/project.js';

const machine = useMachine();
const IMPATIENT = { cloud: { timeout: '1s' } };
const changed = (onRemote) => onRemote('diff', '--name-status', `main...${BRANCH}`).replace(/\s+/g, ' ');

/** The agent pushes these trees, each on the last, and then says that it has finished. */
function push({ github: { world }, cloud }, branch, ...steps) {
  const turn = cloud.turns.at(-1);
  const tip = steps.reduce((parent, files) => world.repository.commit(parent, files, 'Work'), world.tipOf('main'));
  world.moveBranch(
    branch ?? turn.task.branch,
    world.repository.commit(tip, {}, /^Handrail-Done: .*/m.exec(turn.prompt)[0]),
  );
  cloud.end(turn, 'finished');
}

test('the same setback twice is two follow-ups', async () => {
  const { cloud, build } = await withClouds(machine, 'cursor', {
    plan: [{ files: { 'answer.txt': `right ${TOKEN}\n` } }, { files: { 'b.txt': 'b\n' } }, right()],
  });
  expect([(await build()).json.status, cloud.turns.length]).toEqual(['merge-ready', 3]);
});

test("a step that is taken again undoes neither a person's edit nor the base", async () => {
  const { project, github, cloud, build, hasTurns, becomes, onRemote } = await withClouds(machine, 'older codex', {
    plan: [held(right())],
  });
  await build('--detach');
  await hasTurns(1);
  github.fault({ match: 'pulls/list', status: 403 });
  cloud.work();
  await becomes({ status: 'failed' });
  writeFiles((await project.status('1')).worktree, { 'mine.txt': 'mine\n' });
  github.push({ branch: 'main', files: { 'theirs.txt': 'new\n' } });
  await project.decide('retry', '1');
  expect([changed(onRemote), cloud.turns.length]).toEqual(['A answer.txt A mine.txt', 1]);
});

test("a person's ignored file is not pushed when the agent stops ignoring it", async () => {
  const { project, cloud, build, hasTurns, becomes, onRemote } = await withClouds(machine, 'cursor', {
    files: { '.gitignore': '.handrail\nlocal.env\n' },
    plan: [held({ files: { ...wrong().files, '.gitignore': '.handrail\n' } }), right()],
  });
  await build('--detach');
  await hasTurns(1);
  writeFiles((await project.status('1')).worktree, { 'local.env': 'correct horse\n' });
  cloud.work();
  await becomes({ status: 'merge-ready' });
  expect(onRemote('log', '--branches', '--oneline', '--', 'local.env')).toBe('');
});

test('what an agent drops by rewriting its branch stays out', async () => {
  const context = await withClouds(machine, 'cursor', {
    plan: [{ files: { ...wrong().files, 'debug.txt': 'x\n' } }, held({})],
  });
  await context.build('--detach');
  await context.hasTurns(2);
  push(context, undefined, right().files);
  await context.becomes({ status: 'merge-ready', cycles: 1, notes: [] });
  expect(changed(context.onRemote)).toBe('A answer.txt');
});

test('a secret that was pushed and taken out again is named, and blocks nothing', async () => {
  const context = await withClouds(machine, 'claude', { plan: [held({}), right()] });
  await context.build('--detach');
  await context.hasTurns(1);
  push(context, 'claude/x', { 'answer.txt': TOKEN }, wrong().files);
  await context.becomes({ status: 'merge-ready', notes: [expect.stringMatching(/secret: answer.txt in/)] });
});

test("a teammate's branch that the maker names is not taken for the story's", async () => {
  const { github, build } = await withClouds(machine, 'cursor', {
    plan: [{ ...right(), from: 'sam/wip', to: 'sam/wip' }],
  });
  github.push({ branch: 'sam/wip', onto: github.world.tipOf('main'), files: { 'wip.txt': 'wip\n' } });
  expect((await build()).json).toMatchObject({ status: 'failed', reason: expect.stringContaining('with nothing') });
});

test('a push to the base is told even if it comes after the timeout', async () => {
  const { project, cloud, build } = await withClouds(machine, 'claude', {
    config: IMPATIENT,
    plan: [held({ ...right(), to: 'main' })],
  });
  await build();
  cloud.work();
  await project.decide('retry', '1');
  expect([(await project.status('1')).reason, cloud.turns.length]).toEqual([
    expect.stringContaining('straight to main'),
    1,
  ]);
});

test('work that is finished after the timeout goes to the next builder', async () => {
  const { project, cloud, build, onRemote } = await withClouds(machine, 'older codex', {
    config: IMPATIENT,
    plan: [held({ files: { 'codex.txt': 'work\n' } }), right()],
  });
  await build();
  cloud.work();
  await project.decide('retry', '1', '--delegate', 'cursor');
  expect([changed(onRemote), (await project.status('1')).notes]).toEqual(['A answer.txt A codex.txt', []]);
});

test('a retry past an unknown status is no leave to start again at the timeout', async () => {
  const { project, cloud, build } = await withClouds(machine, 'older codex', {
    config: IMPATIENT,
    plan: [{ state: 'PONDERING' }],
  });
  await build();
  cloud.turns[0].state = 'working';
  await project.decide('retry', '1');
  expect([(await project.status('1')).reason, cloud.turns.length]).toEqual([
    expect.stringContaining('did not finish'),
    1,
  ]);
});

test('--mine stops the task', async () => {
  const { project, cloud, build } = await withClouds(machine, 'cursor', { plan: [{ state: 'PONDERING' }] });
  writeFiles((await build()).json.worktree, right().files);
  await project.decide('retry', '1', '--mine');
  expect([(await project.status('1')).status, cloud.turns[0].state]).toEqual(['merge-ready', 'cancelled']);
});

test('a terminated workflow says that the task goes on, and build takes it up', async () => {
  const { project, cloud, build, becomes } = await withClouds(machine, 'codex', { plan: [held(right())] });
  await build('--detach');
  await becomes({ link: expect.any(String) });
  await machine.temporal('workflow', 'terminate', '--workflow-id', await project.workflowId('1'));
  await becomes({ status: 'paused', reason: expect.stringContaining('cloud task goes on') });
  cloud.work();
  expect([(await build()).json.status, cloud.turns.length]).toEqual(['merge-ready', 1]);
});

test("a person's own run in Cursor is waited for, and not taken for the follow-up", async () => {
  const { project, cloud, build, becomes } = await withClouds(machine, 'cursor', {
    config: { review: { max_cycles: 0 } },
    plan: [wrong(), held({}), right()],
  });
  await build();
  const { turn } = await cloud.receive('cursor', 'A question of my own', { task: cloud.tasks[0] });
  await project.decide('retry', '1', '--detach');
  await becomes({ status: 'waiting', reason: expect.stringContaining('busy') });
  cloud.end(turn, 'finished');
  await becomes({ status: 'merge-ready' });
  expect(cloud.turns).toHaveLength(3);
});

test('the command that publishes the environment pushes nothing else', async () => {
  const { project, github, build, onRemote } = await withClouds(machine, 'cursor');
  await project.commit({ 'wip.txt': 'not for main\n', '.nvmrc': '22\n' });
  const { fingerprint } = (await project.run(['env', 'apply', '--json'])).json;
  await project.run(['env', 'record', 'cursor', `handrail-env ok ${fingerprint}`]);
  const [, refspec] = /^git push origin (\S+)$/m.exec((await build()).stderr);
  await project.git('push', github.world.repository.path, refspec);
  github.world.refresh();
  expect([(await build()).json.status, onRemote('ls-tree', 'main', 'wip.txt')]).toEqual(['merge-ready', '']);
});
