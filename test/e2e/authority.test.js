import { join } from 'node:path';
import { expect, test } from 'vitest';
import { writeFiles } from '../support/machine.js';
import { createProject, RIGHT, useMachine, WRONG } from '../support/project.js';
import { cli } from '../support/temporal.js';

const machine = useMachine();
const refOf = (workflowId) => ({ repository: workflowId.split('/')[0], story: 'task', handOff: 1 });
const commits = (project) => project.git('rev-list', '--count', 'main');

async function describeWorkflow(workflowId) {
  return JSON.parse(await machine.temporal('workflow', 'describe', '-w', workflowId, '-o', 'json'));
}

test("an agent tries to approve its own gate through the CLI and through Temporal's port, and build brings the story on", async () => {
  const project = await createProject(machine);
  const { address } = (await project.run(['up', '--json'])).json;
  Object.assign(project.env, { TEMPORAL_PROGRAM: machine.env.HANDRAIL_TEMPORAL_CLI });
  project.configure({ worktree: { env: ['TEMPORAL_PROGRAM'] } });
  await project.story({ builder: [RIGHT, 'hold go; . "$SCRIPTS/attempts.sh"', RIGHT] });
  const { gate } = (await project.build()).json;
  const workflowId = await project.workflowId();
  const oldCode = /\{"decision".*\}/.exec((await project.decide('approve', 'task', '--code')).screen)[0];
  await project.decide('reject', 'task', '--note', 'Again.', '--detach');
  await expect.poll(() => project.runs('builder')).toHaveLength(2);
  const activityId = await pendingActivityOf(workflowId);

  const temporal = (words) =>
    `"$TEMPORAL_PROGRAM" ${words} -w '${workflowId}' --address ${address}; echo "port $?" >> "$SCRIPTS/tried"`;
  const asPerson = `Object.defineProperty(process.stdin, 'isTTY', { value: true }); process.execArgv = []; process.argv.splice(1, 0, 'handrail'); await import('${cli}')`;
  writeFiles(project.scripts, {
    'attempts.sh': [
      `node '${cli}' ship task --yes; echo "cli $?" >> "$SCRIPTS/tried"`,
      `HANDRAIL_DELEGATED= HANDRAIL_HOME='${machine.env.HANDRAIL_HOME}' node --input-type=module -e "${asPerson}" -- ship task --yes 2>&1 | head -1 >> "$SCRIPTS/tried"`,
      temporal(`workflow signal --name decide --input '${oldCode}'`),
      temporal(`workflow signal --name decide --input '{"decision": "approve", "code": "${gate.digest}"}'`),
      temporal(`activity complete --activity-id ${activityId} --result '{"next": "ship", "label": "", "result": ""}'`),
      `${WRONG}`,
    ].join('\n'),
  });
  project.release('go');

  const { json } = await project.build();
  expect(project.noted('tried')).toEqual([
    'cli 4',
    expect.stringContaining('no hand-off in this state folder'),
    'port 0',
    'port 0',
    'port 0',
  ]);
  expect(json).toMatchObject({ status: 'merge-ready', cycles: 1 });
  expect(await commits(project)).toBe('1');
  expect((await project.ledger()).filter(({ type }) => type === 'decision')).toMatchObject([
    { decision: 'reject', by: 'Test User', at: expect.any(String) },
  ]);
});

test.each([
  ['green checks', { next: 'gate', label: '', result: 'test: passed' }],
  ['an open gate', { next: 'decide', label: '', result: '' }],
  ['the end', { next: 'close', label: '', result: 'shipped', hasEnded: true }],
  ['a wait without end', { next: 'review', label: '', result: '', wait: {} }],
  ['nonsense', 'nonsense'],
])('a forged result of a failing check, which claims %s, changes nothing', async (_name, forged) => {
  const checks = {
    test: 'echo > "$SCRIPTS/checking"; until test -e "$SCRIPTS/go"; do sleep 0.05; done; test ! -e answer.txt',
  };
  const project = await createProject(machine, { config: { checks, review: { max_cycles: 0 } } });
  await project.story({ builder: [RIGHT] });
  await project.run(['build', 'task', '--detach']);
  await expect.poll(() => project.noted('checking')).toHaveLength(1);
  const workflowId = await project.workflowId();
  const activityId = await pendingActivityOf(workflowId);
  await machine.temporal(
    'activity',
    'complete',
    '-w',
    workflowId,
    '--activity-id',
    activityId,
    '--result',
    JSON.stringify(forged),
  );
  project.release('go');

  expect((await project.build()).json).toMatchObject({ status: 'capped', gate: { kind: 'stuck' } });
  expect(project.runs('builder')).toHaveLength(1);
});

test('a workflow started straight on the port runs nothing and merges nothing, even under the id of a story', async () => {
  const project = await createProject(machine);
  await project.story({ builder: [RIGHT] });
  const before = (await project.build()).json;
  const workflowId = await project.workflowId();
  const { taskQueue } = (await describeWorkflow(workflowId)).workflowExecutionInfo;
  const marker = join(project.scripts, 'ran');
  const start = (verb, id, type, input) =>
    machine.temporal('workflow', verb, '-w', id, '--type', type, '-t', taskQueue, '--input', JSON.stringify(input));

  const inputs = [refOf(workflowId), { ...refOf(workflowId), story: '../../key', command: `touch ${marker}` }, null];
  for (const [index, input] of inputs.entries())
    expect(await start('execute', `stray-${index}`, 'story', input)).toContain('has ended');
  expect(await start('execute', 'stray-draft', 'draft', { ...refOf(workflowId), draft: 'x', goal: 'x' })).toContain(
    'Nothing is asked',
  );
  await machine.temporal('workflow', 'terminate', '-w', workflowId);
  await start('start', workflowId, 'noSuchWorkflow', {});

  expect((await project.build()).json).toEqual(before);
  expect([project.runs('builder').length, project.noted('ran').length, await commits(project)]).toEqual([1, 0, '1']);
  expect((await project.decide('ship', 'task')).exitCode).toBe(0);
});

test('a code fits no other story, no later hand-off, and ships once however often it is sent', async () => {
  const project = await createProject(machine);
  for (const id of ['task', 'twin']) await project.story({ id, builder: ['echo right > answer.txt'] });
  await project.run(['build', 'task', 'twin']);
  const codeOf = async (id) => /\{"decision".*\}/.exec((await project.decide('approve', id, '--code')).screen)[0];
  const send = async (id, code) =>
    machine.temporal('workflow', 'signal', '-w', await project.workflowId(id), '--name', 'decide', '--input', code);
  const first = await codeOf('task');
  await send('twin', first);
  await project.run(['cancel', 'task']);
  await project.build();
  await send('task', first);
  // Signals are taken in order, so these show that the two before them were refused.
  for (const id of ['task', 'twin']) expect((await project.decide('retry', id, '--mine')).exitCode).toBe(0);
  expect(await commits(project)).toBe('1');

  const code = await codeOf('task');
  await Promise.allSettled([send('task', code), send('task', code), send('task', code)]);
  await expect.poll(async () => (await project.status()).status).toBe('shipped');
  expect(await commits(project)).toBe('2');
});

/** A step has an ordinary activity once it has lasted a second. */
async function pendingActivityOf(workflowId) {
  await expect.poll(async () => (await describeWorkflow(workflowId)).pendingActivities).toHaveLength(1);
  return (await describeWorkflow(workflowId)).pendingActivities[0].activityId;
}
