import { statSync } from 'node:fs';
import { join } from 'node:path';
import { execaSync } from 'execa';
import { expect, test } from 'vitest';
import { engineProcesses, keeperOf } from '../support/engine.js';
import { writeFiles } from '../support/machine.js';
import { createProject, freshMachine, MERGE, RIGHT, useMachine, WRONG } from '../support/project.js';

const machine = useMachine();
const statusOf = (project, id) => async () => (await project.status(id)).status;

/** A project whose builder is a stand-in for Claude Code, and reports that each run costs a dollar. */
async function paying(budget, auth = '{"loggedIn": true, "authMethod": "api_key"}') {
  const own = freshMachine();
  const config = (limits) => ({ agents: { builder: 'claude' }, budget: limits });
  const project = await createProject(own, { config: config(budget) });
  writeFiles(own.bin, {
    claude: `#!/bin/sh
      [ "$1" = auth ] && { echo '${auth}'; exit; }
      echo run >> "$SCRIPTS/paid"; RUN=$(($(wc -l < "$SCRIPTS/paid")))
      if [ $RUN -lt 3 ]; then ${WRONG}; else ${RIGHT}; fi
      echo '{"type": "result", "result": "", "total_cost_usd": 1}'`,
  });
  await project.story({});
  return { project, raise: (limits) => project.configure(config(limits)) };
}

test.each([
  ['per_story_usd', false],
  ['per_day_usd', true],
  ['runs_per_day', true],
])(
  'when %s is spent it is exit 6, and the story waits, through a restart, until a person raises it',
  async (limit, endsByItself) => {
    const { project, raise } = await paying({ [limit]: 2 });
    const { exitCode, json } = await project.build();
    expect([exitCode, json.status, json.costUsd]).toEqual([6, 'waiting', 2]);
    expect(json.reason).toContain(limit);
    expect(/by itself at .*T\d\d:\d\d:00Z/.test(json.reason)).toBe(endsByItself);
    expect((await project.run(['inbox'])).stdout).toContain('handrail retry task');

    await project.run(['down']);
    expect((await project.decide('retry', 'task')).exitCode).toBe(6);
    expect(project.noted('paid')).toHaveLength(2);
    raise({ [limit]: 3 });
    expect((await project.decide('retry', 'task')).exitCode).toBe(0);
    expect((await project.status()).cycles).toBe(2);
  },
);

test("dollars do not limit a subscription, and the day's runs count across stories", async () => {
  const { project } = await paying(
    { per_story_usd: 1, per_day_usd: 1, runs_per_day: 3 },
    '{"loggedIn": true, "authMethod": "claude.ai"}',
  );
  expect((await project.build()).exitCode).toBe(0);
  await project.story({ id: 'next' });
  expect((await project.build('next')).exitCode).toBe(6);
});

test('halt stops new runs at once and survives a restart, and only a person resumes', async () => {
  const project = await createProject(freshMachine(), {
    config: { checks: { test: 'echo > "$SCRIPTS/checked"' }, agents: { parallel: 1 } },
  });
  for (const id of ['task', 'queued', 'later']) await project.story({ id, builder: [`hold go; ${RIGHT}`] });
  await project.run(['build', 'task', '--detach']);
  await expect.poll(() => project.runs('builder')).toHaveLength(1);
  await project.run(['build', 'queued', '--detach']);
  expect((await project.run(['halt', '--json'])).json.halted).toBe(true);
  project.release('go');

  expect((await project.run(['build', 'task', 'queued', '--json'])).json.map(({ status }) => status)).toEqual([
    'paused',
    'paused',
  ]);
  await project.run(['down']);
  for (const args of [
    ['build', 'task'],
    ['build', 'later'],
    ['build', '--goal', 'x'],
    ['resume', '--yes'],
  ]) {
    expect((await project.run(args)).exitCode).toBe(4);
  }
  expect([project.noted('checked'), project.runs('builder', 'queued')]).toEqual([[], []]);

  expect((await project.decide('resume')).exitCode).toBe(0);
  for (const id of ['task', 'queued']) await expect.poll(statusOf(project, id)).toBe('merge-ready');
  expect(project.runs('builder')).toHaveLength(1);
});

test('stories that start together get their slots by priority', async () => {
  const project = await createProject(machine, { config: { agents: { parallel: 1 } } });
  const ids = ['P3', 'P2', 'P0', 'P4', 'P1'];
  for (const id of ids) {
    await project.story({
      id,
      text: `---\npriority: ${id}\n---\n# T\n## Acceptance criteria\n- \`a\` is 1`,
      builder: [`echo ${id} >> "$SCRIPTS/order"; ${RIGHT}`],
    });
  }
  await project.run(['build', ...ids]);
  expect(project.noted('order')).toEqual(ids.toSorted());
});

test('a live agent keeps its slot when the worker is replaced', async () => {
  const project = await createProject(machine, { config: { agents: { parallel: 1 } } });
  for (const id of ['one', 'two']) await project.story({ id, builder: [`hold go; ${RIGHT}`] });
  await project.run(['build', 'one', '--detach']);
  await expect.poll(() => project.runs('builder', 'one')).toHaveLength(1);
  await project.run(['down']);
  await project.run(['build', 'two', '--detach']);
  await expect.poll(statusOf(project, 'two')).toBe('queued');
  project.release('go');
  expect((await project.run(['build', 'one', 'two'])).exitCode).toBe(0);
});

test('a usage limit is a durable wait until its reset, which spends no cycle and keeps the edits', async () => {
  const project = await createProject(machine, { config: { agents: { reviewer: 'scripted' } } });
  const limited = 'echo "You have hit your usage limit. Try again in 2 seconds." >&2; exit 1';
  await project.story({ builder: [`touch early.txt; ${limited}`, RIGHT], reviewer: [limited, MERGE] });
  await project.run(['build', 'task', '--detach']);
  await expect.poll(statusOf(project)).toBe('waiting');
  await project.run(['down']);

  expect((await project.build()).json).toMatchObject({ status: 'merge-ready', cycles: 0 });
  expect(await project.git('diff', '--name-only', 'main', 'story/task')).toBe('answer.txt\nearly.txt');
  expect([project.runs('builder').length, project.runs('reviewer').length]).toEqual([2, 2]);
});

test('an outage that does not pass is tried six times, and then put to a person', async () => {
  const project = await createProject(machine, { config: { agents: { retry_delay: '10ms' } } });
  await project.story({ builder: ['exit 75'] });
  expect((await project.build()).json).toMatchObject({ status: 'failed', cycles: 0 });
  expect(project.runs('builder')).toHaveLength(6);
});

test.each([
  [{ check_idle_timeout: '500ms' }, 'sleep 600', 'with no output'],
  [{ check_timeout: '500ms' }, 'while true; do echo busy; sleep 0.05; done', 'time limit'],
])('%j ends a check', async (worktree, command, reason) => {
  const project = await createProject(machine, {
    config: { worktree, checks: { test: `test ! -e answer.txt || { ${command}; }` } },
  });
  await project.story({ builder: [RIGHT, 'rm answer.txt; touch other.txt'] });
  expect((await project.build()).json.cycles).toBe(1);
  expect(project.prompt('builder', 2)).toContain(reason);
});

test('a run that prints gigabytes costs flat memory and a bounded log, and its last words still count', async () => {
  const own = freshMachine();
  const project = await createProject(own);
  await project.story({
    builder: [`yes "all work and no play" | head -c 2000000000; printf '\\n## What I proved\\nThe end.'; ${RIGHT}`],
  });
  await project.run(['up']);
  const { worker } = engineProcesses(own);
  const pids = [worker, keeperOf(worker)];
  const megabytes = () =>
    pids.reduce((total, pid) => total + Number(execaSync('ps', ['-o', 'rss=', '-p', `${pid}`]).stdout) / 1024, 0);
  const samples = [megabytes()];
  const sampling = setInterval(() => samples.push(megabytes()), 200);
  const { stdout } = await project.run(['build', 'task']).finally(() => clearInterval(sampling));

  expect(stdout).toContain('> The end.');
  expect(Math.max(...samples) - samples[0]).toBeLessThan(300);
  const [repository] = (await project.workflowId()).split('/');
  expect(
    statSync(join(own.env.HANDRAIL_HOME, 'repositories', repository, 'hand-offs/task/1/runs/1-builder/stdout.log'))
      .size,
  ).toBeLessThan(35 * 2 ** 20);
});

test('checks that change while a story waits are run before it can ship', async () => {
  const config = { agents: { reviewer: 'scripted' }, review: { max_cycles: 0 } };
  const project = await createProject(freshMachine(), { config: { ...config, budget: { runs_per_day: 1 } } });
  await project.story({ builder: [RIGHT], reviewer: [MERGE] });
  expect((await project.build()).exitCode).toBe(6);
  project.configure({ ...config, checks: { stricter: 'false' } });
  await project.decide('retry', 'task');
  expect(await project.status()).toMatchObject({ status: 'capped', reason: expect.stringContaining('stricter') });
});
