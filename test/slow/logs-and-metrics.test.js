import { appendFileSync, readdirSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import getPort from 'get-port';
import { expect, test } from 'vitest';
import { engineProcesses, keeperOf, workerLog } from '../support/engine.js';
import { writeFiles } from '../support/machine.js';
import { createProject, freshMachine, RIGHT, WRONG } from '../support/project.js';

const FULL = `${'x'.repeat(5 * 1024 * 1024)}\n`;
const inEngine = ({ env }, name = '') => join(env.HANDRAIL_HOME, 'engine', name);

test("the log is JSON, outlasts a kill, and holds none of a story's secrets", async () => {
  const machine = freshMachine();
  const project = await createProject(machine, { config: { worktree: { env: ['MY_TOKEN'] } } });
  // Git's error about a broken ledger will hold these words.
  project.env.MY_TOKEN = 'handrail/ledger';
  await project.story({ builder: [`hold go; ${RIGHT}`] });
  const building = project.build();
  await expect.poll(() => project.runs('builder')).toHaveLength(1);
  const { worker } = engineProcesses(machine);
  process.kill(worker, 'SIGKILL');
  const line = { time: expect.stringMatching(/^\d{4}-.*Z$/), level: 'info', story: 'task', step: 'build' };
  expect(workerLog(machine)).toContainEqual({ ...line, message: 'Step begins.' });

  project.write({ '.git/refs/handrail/ledger': 'broken' });
  project.release('go');
  expect((await building).json.status).toBe('merge-ready');
  expect(workerLog(machine)[0].message).toContain(`Worker ${worker} serves`);
  expect(workerLog(machine)).toContainEqual({ ...line, message: 'Step ends.', ms: expect.any(Number) });
  await expect
    .poll(() => workerLog(machine).findLast(({ level }) => level === 'error'))
    .toMatchObject({
      message: expect.stringMatching(/^Could not write the ledger for task: .*\[redacted MY_TOKEN\]/s),
      error: expect.stringContaining('    at '),
    });
  expect(JSON.stringify(workerLog(machine))).not.toContain(project.env.MY_TOKEN);
});

test('no log grows without bound, and one that cannot be written stops no story', async () => {
  const machine = freshMachine();
  const old = Object.fromEntries([1, 2, 3, 4].map((number) => [`worker.log.${number}`, 'old']));
  writeFiles(inEngine(machine), { ...old, 'worker.log': FULL });
  await machine.run(['up']);
  const sizeOf = (name) => statSync(inEngine(machine, name)).size;
  const logs = readdirSync(inEngine(machine)).filter((name) => name.startsWith('worker.log'));
  expect(logs).toEqual(['worker.log', ...Object.keys(old)]);
  expect(sizeOf('worker.log.1')).toBe(FULL.length);
  expect(workerLog(machine)).toHaveLength(1);

  const raw = ['server.log', 'worker.out'];
  for (const name of raw) appendFileSync(inEngine(machine, name), FULL);
  rmSync(inEngine(machine, 'worker.log'));
  symlinkSync('/dev/full', inEngine(machine, 'worker.log'));
  const project = await createProject(machine);
  await project.story({ builder: [RIGHT] });
  expect((await project.build()).json.status).toBe('merge-ready');
  await expect.poll(() => Math.max(...raw.map(sizeOf))).toBeLessThan(10_000);
  for (const name of raw) expect(sizeOf(`${name}.1`)).toBeGreaterThanOrEqual(FULL.length);
});

test("metrics hold the SDK's and Handrail's counts, and a new worker counts nothing again", async () => {
  const machine = freshMachine();
  const address = `127.0.0.1:${await getPort()}`;
  const scrape = async () => (await fetch(`http://${address}/metrics`)).text();
  const ours = async () =>
    (await scrape())
      .replace(/service_name="[^"]*",?/g, '')
      .replaceAll(',}', '}')
      .match(/^handrail_\w+_total.*/gm)
      ?.sort();
  const project = await createProject(machine, { config: { agents: { builder: 'claude' } } });
  writeFiles(machine.bin, {
    claude: `#!/bin/sh
      [ "$1" = auth ] && { echo '{"loggedIn": true, "authMethod": "api_key"}'; exit; }
      if [ -e answer.txt ]; then ${RIGHT}; else ${WRONG}; fi
      echo '{"type": "result", "result": "", "total_cost_usd": 0.25}'`,
  });
  await project.story({});
  await machine.run(['up'], { env: { HANDRAIL_METRICS: address } });
  expect((await project.build()).json.status).toBe('merge-ready');

  expect(await ours()).toEqual([
    'handrail_agent_runs_total{agent="claude",role="builder"} 2',
    'handrail_gates_opened_total{gate="ship"} 1',
    'handrail_setbacks_total{cause="check"} 1',
    'handrail_spend_microdollars_total{agent="claude",billing="key",role="builder"} 500000',
    'handrail_stories_begun_total{kind="story"} 1',
  ]);
  const all = await scrape();
  expect(all).toMatch(/^handrail_step_duration_seconds_bucket\{.*step="build".*le="3600"\} 2$/m);
  expect(all).toMatch(/^temporal_request_total\{.*operation="StartWorkflowExecution".*\} 1$/m);
  expect(all).not.toMatch(/[/"]task"/);

  const { worker } = engineProcesses(machine);
  // With the keeper gone too, it is a command without the variable that starts the next worker.
  const keeper = keeperOf(worker);
  process.kill(worker, 'SIGSTOP');
  for (const pid of [keeper, worker]) process.kill(pid, 'SIGKILL');
  expect((await project.decide('ship', 'task')).exitCode).toBe(0);
  await expect
    .poll(ours)
    .toEqual([
      'handrail_gates_decided_total{decision="approve",gate="ship"} 1',
      'handrail_stories_ended_total{ending="shipped",kind="story"} 1',
    ]);

  const { address: cluster } = (await machine.run(['up', '--json'])).json;
  const second = await freshMachine().run(['up', '--json'], {
    env: { TEMPORAL_ADDRESS: cluster, HANDRAIL_METRICS: address },
  });
  expect(second).toMatchObject({
    exitCode: 5,
    json: { error: expect.stringMatching(/Metrics .* in use/), next: expect.stringContaining('HANDRAIL_METRICS') },
  });
});

test.each(['on', '0', '70000', 'example.invalid:9464'])('HANDRAIL_METRICS=%s starts nothing', async (value) => {
  const machine = freshMachine();
  expect(await machine.run(['up'], { env: { HANDRAIL_METRICS: value } })).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining(`takes a port or IP:PORT, and not "${value}"`),
  });
  expect(engineProcesses(machine)).toEqual({});
});
