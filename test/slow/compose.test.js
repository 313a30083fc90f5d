import { existsSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import getPort from 'get-port';
import { expect, onTestFinished, test } from 'vitest';
import which from 'which';
import { composeFile, standInCluster } from '../support/compose.js';
import { writeFiles } from '../support/machine.js';
import { createProject, freshMachine, RIGHT } from '../support/project.js';
import { projectRoot } from '../support/temporal.js';

test('Compose accepts the file, whose images are pinned, services checked and ports on loopback', async () => {
  const { services, warnings } = await composeFile(freshMachine().root);
  expect(warnings).toBe('');
  const all = Object.values(services);
  const base = /^ARG BASE=(.*)/m.exec(readFileSync(join(projectRoot, 'Dockerfile'), 'utf8'))[1];
  for (const { image = base } of all) expect(image).toMatch(/:\d+\.\d+/);
  expect(services.schema.image.split(':')[1]).toBe(services.temporal.image.split(':')[1]);
  expect(all.flatMap(({ ports = [] }) => ports.map(({ host_ip }) => host_ip))).toEqual(Array(3).fill('127.0.0.1'));

  const awaited = Object.assign({}, ...all.map(({ depends_on }) => depends_on));
  for (const [name, { healthcheck }] of Object.entries(services))
    expect(awaited[name]?.condition, name).toSatisfy(
      (it) => Boolean(healthcheck) || it === 'service_completed_successfully',
    );
  expect(Object.keys(services.postgres.networks).filter((name) => name in services.worker.networks)).toEqual([]);
});

test("its server is tuned as Handrail's own is", async () => {
  const machine = freshMachine();
  const { serverPid } = (await machine.run(['up', '--json'])).json;
  const { stdout } = await execa('ps', ['-ww', '-o', 'command=', '-p', serverPid]);
  expect((await composeFile(machine.root)).tuning).toEqual(stdout.match(/(?<=--dynamic-config-value )\S+/g));
});

test('the same shape builds a story as plain processes', async () => {
  const machine = freshMachine();
  writeFiles(machine.root, { 'worker.env': 'GITHUB_TOKEN=from-the-file\n' });
  machine.putOnPath();
  symlinkSync(process.env.HANDRAIL_TEMPORAL_CLI, join(machine.bin, 'temporal'));
  symlinkSync(which.sync('curl'), join(machine.bin, 'curl'));
  const file = await composeFile(machine.root);
  const { worker, namespace } = file.services;
  expect(worker.environment.GITHUB_TOKEN).toBe('from-the-file');

  // Only addresses and paths differ from the containers'.
  const TEMPORAL_ADDRESS = await standInCluster(machine, file);
  const { HANDRAIL_HOME } = machine.env;
  const HANDRAIL_METRICS = `127.0.0.1:${await getPort()}`;
  const env = { ...worker.environment, TEMPORAL_ADDRESS, HANDRAIL_HOME, HANDRAIL_METRICS };
  const start = ([program, ...args]) => machine.exec(program, args, { env });
  const health = async () => (await start(['sh', '-c', worker.healthcheck.test[1]])).exitCode;

  // This server comes with the namespace `default`, so the job is given another to make.
  env.TEMPORAL_NAMESPACE = 'fresh';
  const job = [...namespace.entrypoint, namespace.command[0].replaceAll('default', 'fresh')];
  for (const _ of ['makes it', 'finds it']) expect(await start(job)).toMatchObject({ exitCode: 0 });
  expect(await health()).toBe(1);
  expect(existsSync(join(HANDRAIL_HOME, 'engine'))).toBe(false);

  const running = start(worker.command);
  onTestFinished(() => running.kill());
  await expect.poll(health).toBe(0);
  const project = await createProject(machine);
  await project.story({ builder: [RIGHT] });
  expect((await project.build()).json.status).toBe('merge-ready');

  running.kill();
  const { exitCode, stderr } = await running;
  expect(exitCode).toBe(0);
  const lines = stderr.split('\n').map((line) => JSON.parse(line));
  expect(lines).toContainEqual(expect.objectContaining({ story: 'task', step: 'build' }));
  expect(await health()).toBe(1);
});
