import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { runChaos } from '../chaos/chaos.js';
import { engineProcesses, keeperOf, killAll } from '../support/engine.js';
import { isRunning } from '../support/machine.js';
import { createProject, freshMachine, RIGHT } from '../support/project.js';

/** A story whose agent has made an edit and is waiting to go on. */
async function atWork(config) {
  const machine = freshMachine();
  const project = await createProject(machine, { config });
  await project.story({
    builder: [`echo "edit $RUN" >> edits.txt; echo $$ > "$SCRIPTS/pid"; echo > "$SCRIPTS/edited"; hold go; ${RIGHT}`],
  });
  await project.run(['build', 'task', '--detach']);
  await expect.poll(() => project.noted('edited')).toHaveLength(1);
  const { worker, server } = engineProcesses(machine);
  return { machine, project, pids: { worker, server, keeper: keeperOf(worker) } };
}
const statusOf = (project) => async () => (await project.status()).status;

test.each([[['worker']], [['server']], [['worker', 'server']]])(
  'with %j killed, the engine comes back by itself and picks up the same run',
  async (parts) => {
    const { project, pids } = await atWork();
    for (const part of parts) process.kill(pids[part], 'SIGKILL');
    project.release('go');
    // `status` starts nothing.
    await expect.poll(statusOf(project)).toBe('merge-ready');
    expect(project.runs('builder')).toHaveLength(1);
  },
);

test('a run that died with the machine starts again with its edits, though its process id is in use again', async () => {
  const { machine, project, pids } = await atWork();
  for (const pid of Object.values(pids)) process.kill(pid, 'SIGSTOP');
  for (const pid of Object.values(pids)) process.kill(pid, 'SIGKILL');
  await expect.poll(project.hasLiveAgent).toBe(false);

  const bystander = machine.exec('sleep', ['600']);
  const home = machine.env.HANDRAIL_HOME;
  for (const name of readdirSync(home, { recursive: true }).filter((path) =>
    /(?:process|worker|server)\.json$|^locks\/worker\//.test(path),
  )) {
    writeFileSync(
      join(home, name),
      readFileSync(join(home, name), 'utf8').replace(/"pid":\d+/g, `"pid":${bystander.pid}`),
    );
  }
  project.release('go');

  expect((await project.build()).json).toMatchObject({ status: 'merge-ready', cycles: 0 });
  expect(await project.git('show', 'story/task:edits.txt')).toBe('edit 1\nedit 2');
  expect(isRunning(bystander.pid)).toBe(true);
  bystander.kill();
});

test('with no sandbox, a run that has lost its keeper is ended before another starts', async () => {
  const { project, pids } = await atWork({ sandbox: { mode: 'off' } });
  project.script('task', { builder: ['', `ps -o stat= -p "$(cat "$SCRIPTS/pid")" | grep -v Z && exit 1; ${RIGHT}`] });
  process.kill(pids.keeper, 'SIGKILL');
  expect((await project.build()).json).toMatchObject({ status: 'merge-ready', cycles: 0 });
  expect(project.hasLiveAgent()).toBe(false);
});

test('a machine that sleeps past every timeout wakes to the same run', async () => {
  const { project, pids } = await atWork({ agents: { timeout: '3s', idle_timeout: '3s' } });
  for (const pid of Object.values(pids)) process.kill(pid, 'SIGSTOP');
  await sleep(4000);
  for (const pid of Object.values(pids)) process.kill(pid, 'SIGCONT');
  await sleep(300);
  project.release('go');
  expect((await project.build()).json.status).toBe('merge-ready');
  expect(project.runs('builder')).toHaveLength(1);
});

test("with the engine's database deleted, status answers, and build goes on with the same run", async () => {
  const { machine, project } = await atWork();
  await project.story({ id: 'waiting', builder: ['touch waiting.txt'] });
  await project.build('waiting');
  await project.run(['down']);
  rmSync(join(machine.env.HANDRAIL_HOME, 'engine/temporal.db'));

  expect((await project.run(['status', '--json'])).json.map(({ status }) => status)).toEqual([
    'working',
    'merge-ready',
  ]);
  project.release('go');
  expect((await project.build()).json.status).toBe('merge-ready');
  expect(project.runs('builder')).toHaveLength(1);
  expect((await project.decide('ship', 'waiting')).exitCode).toBe(0);
});

test('an upgrade replaces the worker under a live run, and a command that follows it goes on following', async () => {
  const { machine, project, pids } = await atWork();
  const following = project.build();
  const file = join(machine.env.HANDRAIL_HOME, 'engine/worker.json');
  writeFileSync(file, readFileSync(file, 'utf8').replace(/"version":"[^"]+"/, '"version":"0.0.1"'));
  expect((await project.run(['up', '--json'])).json.workerPid).not.toBe(pids.worker);
  project.release('go');
  expect((await following).json.status).toBe('merge-ready');
  expect(project.runs('builder')).toHaveLength(1);
});

test('terminating a workflow ends its run and pauses the story, and build goes on with the edits', async () => {
  const { machine, project } = await atWork();
  await machine.temporal('workflow', 'terminate', '-w', await project.workflowId());
  await expect.poll(statusOf(project)).toBe('paused');
  expect(project.hasLiveAgent()).toBe(false);
  project.release('go');
  expect((await project.build()).json).toMatchObject({ status: 'merge-ready', cycles: 0 });
  expect(await project.git('show', 'story/task:edits.txt')).toBe('edit 1\nedit 2');
});

test('a short run of chaos repeats and loses nothing', { timeout: 240_000 }, async () => {
  const { faults, kills } = await runChaos({ kills: 10, seed: 7 });
  expect(kills).toHaveLength(10);
  expect(faults).toMatchObject({
    'unfinished stories': 0,
    'repeated agent runs': 0,
    'lost edits': 0,
    'duplicate commits': 0,
  });
});

test('a short run of chaos over Forge, epics and repairs repeats nothing and loses nothing', {
  timeout: 240_000,
}, async () => {
  const { work, faults } = await runChaos({ kills: 6, seed: 0, workload: 'pipelines' });
  expect(work['agent runs']).toBeGreaterThan(20);
  expect(Object.entries(faults).filter(([, count]) => count !== 0)).toEqual([]);
});

test('after a reboot, a run that starts again waits for a slot like any other', async () => {
  const { project, pids } = await atWork({ agents: { parallel: 1 } });
  await project.story({ id: 'next', builder: [`hold go; ${RIGHT}`] });
  await project.run(['build', 'next', '--detach']);
  for (const pid of Object.values(pids)) process.kill(pid, 'SIGSTOP');
  await killAll(Object.values(pids));
  await project.run(['up']);
  const started = () => project.runs('builder').length + project.runs('builder', 'next').length;
  await expect.poll(started).toBe(2);
  await expect
    .poll(async () => (await project.run(['status', '--json'])).json.map(({ status }) => status).sort())
    .toEqual(['queued', 'working']);
  expect(started()).toBe(2);
});

test('a workflow that is terminated during a wait is noticed when the wait is over', async () => {
  const machine = freshMachine();
  const project = await createProject(machine, { config: { agents: { retry_delay: '3s' } } });
  await project.story({ builder: ['exit 75', RIGHT] });
  await project.run(['build', 'task', '--detach']);
  await expect.poll(statusOf(project)).toBe('waiting');
  await machine.temporal('workflow', 'terminate', '-w', await project.workflowId());
  await expect.poll(statusOf(project)).toBe('paused');
  expect((await project.build()).json.status).toBe('merge-ready');
});
