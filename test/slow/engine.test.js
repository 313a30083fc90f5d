import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { join } from 'node:path';
import { buffer, text } from 'node:stream/consumers';
import { create as createTar } from 'tar';
import { expect, onTestFinished, test } from 'vitest';
import { downloadProgram } from '../../workers/download.ts';
import { isRunning, processesWith, writeFiles } from '../support/machine.js';
import { createProject, freshMachine, RIGHT } from '../support/project.js';
import { cli } from '../support/temporal.js';

const up = async (machine, options) => (await machine.run(['up', '--json'], options)).json;
const workerFile = (machine) => join(machine.env.HANDRAIL_HOME, 'engine/worker.json');
const isBeingReplaced = () => processesWith(`${join(cli, '../revive.js')} --once`) > 0;
const quoted = (path) => `'${path}'`;

function pretendVersion(machine, version) {
  const state = JSON.parse(readFileSync(workerFile(machine), 'utf8'));
  writeFileSync(workerFile(machine), JSON.stringify({ ...state, build: { ...state.build, version } }));
  return state;
}

test('commands that race to start the engine get one, which keeps histories 30 days, and down stops it', async () => {
  const machine = freshMachine();
  const [engine, ...others] = await Promise.all([up(machine), up(machine), up(machine)]);
  expect(engine).toEqual({
    address: expect.stringMatching(/^127\.0\.0\.1:/),
    ui: expect.any(String),
    serverPid: expect.any(Number),
    workerPid: expect.any(Number),
  });
  expect(others).toEqual([engine, engine]);
  expect((await fetch((await machine.run(['ui'])).stdout)).status).toBe(200);
  const namespace = JSON.parse(
    await machine.temporal('operator', 'namespace', 'describe', '-n', 'default', '-o', 'json'),
  );
  expect(namespace.config.workflowExecutionRetentionTtl).toBe(`${30 * 24 * 3600}s`);

  expect((await machine.run(['down', '--json'])).json.stopped).toBe(true);
  expect([engine.serverPid, engine.workerPid].map(isRunning)).toEqual([false, false]);
  expect((await machine.run(['down', '--json'])).json.stopped).toBe(false);
  expect(await up(machine)).toMatchObject({ address: engine.address, ui: engine.ui });
});

test('a port that was taken while the engine was down is given up, and waiting stories go on', async () => {
  const machine = freshMachine();
  const project = await createProject(machine);
  await project.story({ builder: [RIGHT] });
  await project.build();
  const { address } = await up(machine);
  await machine.run(['down']);
  const squatter = createServer().listen(Number(address.split(':')[1]), '127.0.0.1');
  onTestFinished(() => squatter.close());
  await once(squatter, 'listening');

  expect((await project.decide('ship', 'task')).exitCode).toBe(0);
  expect((await up(machine)).address).not.toBe(address);
});

test('TEMPORAL_ADDRESS uses an existing cluster, and starts no server', async () => {
  const [cluster, machine] = [freshMachine(), freshMachine()];
  const { address } = await up(cluster);
  Object.assign(machine.env, { TEMPORAL_ADDRESS: address, HANDRAIL_TEMPORAL_CLI: undefined });
  const project = await createProject(machine);
  await project.story({ builder: [RIGHT] });

  expect((await project.build()).json.status).toBe('merge-ready');
  expect(await up(machine)).toMatchObject({ address, ui: null, serverPid: null });
  await expect.poll(() => cluster.temporal('workflow', 'list')).toContain('/task');
  expect(await machine.run(['up'], { env: { TEMPORAL_ADDRESS: '127.0.0.1:1' } })).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('handrail down'),
  });

  // An upgrade from a shell without the cluster's variables would leave the story behind.
  const { process: older } = pretendVersion(machine, '0.0.1');
  expect(await machine.run(['up'], { env: { TEMPORAL_ADDRESS: undefined } })).toMatchObject({
    exitCode: 4,
    stderr: expect.stringContaining('no TEMPORAL_ variable'),
  });
  expect(isRunning(older.pid)).toBe(true);
  expect((await project.decide('ship', 'task')).exitCode).toBe(0);
});

test('a cluster that cannot be reached is exit 5', async () => {
  const closed = createServer().listen(0, '127.0.0.1');
  await once(closed, 'listening');
  const address = `127.0.0.1:${closed.address().port}`;
  closed.close();
  const { exitCode, stderr } = await freshMachine().run(['up'], { env: { TEMPORAL_ADDRESS: address } });
  expect(exitCode).toBe(5);
  expect(stderr).toContain(`Temporal at ${address} cannot be reached`);
});

test('down cancels nothing: a live run finishes by itself, and is picked up', async () => {
  const project = await createProject(freshMachine());
  await project.story({ builder: [`hold go; ${RIGHT}`] });
  const following = project.build();
  await expect.poll(() => project.runs('builder')).toHaveLength(1);
  await project.run(['down']);
  expect(await following).toMatchObject({ exitCode: 4, stderr: expect.stringContaining('handrail up') });
  expect((await project.run(['status'])).stderr).toContain('The engine is not running');

  project.release('go');
  await expect.poll(() => project.hasLiveAgent()).toBe(false);
  expect((await project.build()).json.status).toBe('merge-ready');
  expect(project.runs('builder')).toHaveLength(1);
});

test('`worker` runs the worker in the foreground, until it is interrupted', async () => {
  const machine = freshMachine();
  const worker = machine.start(['worker']);
  await once(worker.stdout, 'data');
  const project = await createProject(machine);
  await project.story({ builder: [RIGHT] });
  expect((await project.build()).json.status).toBe('merge-ready');
  expect((await up(machine)).workerPid).toBe(worker.pid);
  worker.kill('SIGINT');
  expect((await worker).exitCode).toBe(0);
});

test('an older worker in the foreground is replaced only by a command that needs it, which says so', async () => {
  const machine = freshMachine();
  const worker = machine.start(['worker']);
  await once(worker.stdout, 'data');
  const project = await createProject(machine);
  pretendVersion(machine, '0.0.1');
  await project.run(['status']);
  expect(isBeingReplaced()).toBe(false);
  expect((await machine.run(['up'])).stderr).toMatch(/Replacing the worker of Handrail 0\.0\.1.*handrail worker/s);
  expect((await worker).exitCode).toBe(0);
});

test("a command that only reads has an older worker replaced after it, unless it is an agent's", async () => {
  const machine = freshMachine();
  const project = await createProject(machine);
  const { workerPid } = await up(machine);
  const { build } = JSON.parse(readFileSync(workerFile(machine), 'utf8'));
  pretendVersion(machine, `${build.version}-rc.1`);
  await project.run(['status'], { env: { CLAUDECODE: '1' } });
  expect([isBeingReplaced(), isRunning(workerPid)]).toEqual([false, true]);
  await project.run(['status']);
  expect(isBeingReplaced()).toBe(true);
  await expect.poll(() => JSON.parse(readFileSync(workerFile(machine), 'utf8')).build).toEqual(build);
});

test('a newer command replaces the worker, an older one refuses, and a request needs the token', async () => {
  const machine = freshMachine();
  const first = await up(machine);
  pretendVersion(machine, '0.0.1');
  const second = await up(machine);
  expect(second.serverPid).toBe(first.serverPid);
  expect([first.workerPid, second.workerPid].map(isRunning)).toEqual([false, true]);

  const { port } = pretendVersion(machine, '99.0.0');
  expect(await machine.run(['up'])).toMatchObject({ exitCode: 4, stderr: expect.stringContaining('99.0.0') });
  const socket = connect(port, '127.0.0.1').end('0'.repeat(48) + JSON.stringify({ name: 'resume', input: {} }));
  expect(await text(socket).catch(() => '')).toBe('');
});

test('temporal is found on PATH, and a wrong HANDRAIL_TEMPORAL_CLI is not passed over', async () => {
  const machine = freshMachine();
  symlinkSync(machine.env.HANDRAIL_TEMPORAL_CLI, join(machine.bin, 'temporal'));
  const wrong = await machine.run(['up'], { env: { HANDRAIL_TEMPORAL_CLI: '/no/such/temporal' } });
  expect(wrong).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('/no/such/temporal') });
  expect((await machine.run(['up'], { env: { HANDRAIL_TEMPORAL_CLI: undefined } })).exitCode).toBe(0);
  expect(existsSync(join(machine.env.HANDRAIL_HOME, 'tools'))).toBe(false);
});

test('an absent temporal is installed in the state folder with micromamba, whole or not at all', async () => {
  const machine = freshMachine();
  const real = machine.env.HANDRAIL_TEMPORAL_CLI;
  machine.env.HANDRAIL_TEMPORAL_CLI = undefined;
  writeFiles(machine.bin, { micromamba: '#!/bin/sh\necho "no route to the channel"; exit 1' });
  expect(await machine.run(['up'])).toMatchObject({
    exitCode: 5,
    stderr: expect.stringContaining('no route to the channel'),
  });
  expect(readdirSync(join(machine.env.HANDRAIL_HOME, 'tools'))).toEqual([]);

  const standIn = `#!/bin/sh\necho "$@" > ${quoted(join(machine.root, 'asked'))}
    until [ "$1" = --prefix ]; do shift; done; mkdir -p "$2/bin"; ln -s ${quoted(real)} "$2/bin/temporal"`;
  writeFiles(machine.bin, { micromamba: standIn });
  expect(await machine.run(['up'])).toMatchObject({
    exitCode: 0,
    stderr: expect.stringContaining('Installing Temporal 1.7.0'),
  });
  expect(readFileSync(join(machine.root, 'asked'), 'utf8')).toContain('--channel conda-forge temporalio-cli=1.7.0');
  expect(readdirSync(join(machine.env.HANDRAIL_HOME, 'tools'))).toEqual(['temporal-1.7.0']);
});

test('a release is unpacked only if its checksum is right', async () => {
  const machine = freshMachine();
  const source = machine.folder('release');
  writeFiles(source, { temporal: '#!/bin/sh\necho unpacked', LICENSE: 'MIT' });
  const archive = await buffer(createTar({ gzip: true, cwd: source }, ['temporal', 'LICENSE']));
  const server = createServer((_request, response) => response.end(archive)).listen(0, '127.0.0.1');
  onTestFinished(() => server.close());
  await once(server, 'listening');
  const progress = [];
  const fetchWith = (sha256, folder) =>
    downloadProgram({ url: `http://127.0.0.1:${server.address().port}`, sha256, name: 'temporal', folder }, (line) =>
      progress.push(line),
    );

  const refused = machine.folder('refused');
  await expect(fetchWith('0'.repeat(64), refused)).rejects.toThrow('checksum');
  expect(existsSync(join(refused, 'temporal'))).toBe(false);
  const program = await fetchWith(createHash('sha256').update(archive).digest('hex'), machine.folder('accepted'));
  expect((await machine.exec(program, [])).stdout).toBe('unpacked');
  expect(progress).toContain('  100%');
});

test('the demo needs no key, identity or running engine, and its story can be shipped', async () => {
  const machine = freshMachine();
  const { exitCode, stderr, json } = await machine.run(['demo', '--json']);
  expect(exitCode).toBe(0);
  expect(json).toMatchObject({
    status: 'merge-ready',
    agent: 'scripted-builder',
    cycles: 2,
    ui: expect.stringContaining('http://127.0.0.1'),
  });
  expect(stderr).toMatch(
    /are scripted.*claims: "All tests pass\.".*check "test" failed.*follow-up 1 of 2.*asks for a fix.*10-tips-.*follow-up 2 of 2/s,
  );
  expect((await machine.terminal(['ship', 'slug-digits', '--yes'], { cwd: json.repository }).exited).exitCode).toBe(0);

  const { stdout } = await machine.run(['demo']);
  expect(stdout).toContain((await up(machine)).ui);
  expect(stdout).toContain('handrail init');
});
