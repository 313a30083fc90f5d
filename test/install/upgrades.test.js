import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, inject, test } from 'vitest';
import { isRunning } from '../support/machine.js';
import { createProject, freshMachine, RIGHT } from '../support/project.js';
import { standInForSystemd } from '../support/systemd.js';
import { install, OLDER_VERSION, VERSION, workerOf } from './support.js';

const { toolchains, repository, tarball, olderTarball } = inject('sources');

/** An older Handrail, with one story at its ship gate and one whose agent is at work. */
async function olderAtWork(toolchain) {
  const machine = freshMachine();
  const prefix = await install(machine, toolchain, olderTarball);
  const project = await createProject(machine);
  await project.story({ id: 'waiting', builder: [RIGHT] });
  await project.story({ id: 'live', builder: ['hold go; echo done > live.txt'] });
  expect((await project.build('waiting')).json.status).toBe('merge-ready');
  await project.run(['build', 'live', '--detach']);
  await expect.poll(() => project.runs('builder', 'live')).toHaveLength(1);
  const older = workerOf(machine);
  expect(older.build.version).toBe(OLDER_VERSION);
  return { machine, prefix, project, older };
}

async function expectLiveStoryToGoOn({ machine, project, older }) {
  const newer = workerOf(machine);
  expect(newer.build.version).toBe(VERSION);
  expect(isRunning(older.process.pid)).toBe(false);
  expect(project.hasLiveAgent()).toBe(true);
  project.release('go');
  await expect.poll(async () => (await project.status('live')).status).toBe('merge-ready');
  expect((await project.decide('ship', 'live')).exitCode).toBe(0);
  expect([project.read('answer.txt'), project.read('live.txt')]).toEqual(['right 1\n', 'done\n']);
  expect([project.runs('builder', 'waiting'), project.runs('builder', 'live')]).toEqual([['run'], ['run']]);
  // The older worker's keeper did not bring it back.
  expect(workerOf(machine).process).toEqual(newer.process);
}

test('with a newer Handrail in another place, even `status` replaces the worker, and both stories go on', async () => {
  const atWork = await olderAtWork(toolchains[11]);
  const { machine, project } = atWork;
  standInForSystemd(machine);
  await machine.run(['up', '--at-login']);
  const olderCommand = machine.command;
  const prefix = await install(machine, toolchains[12], tarball);

  expect(await project.run(['status'])).toMatchObject({ exitCode: 0, stderr: '' });
  await expect.poll(() => workerOf(machine).build.version).toBe(VERSION);
  expect((await project.decide('ship', 'waiting')).exitCode).toBe(0);
  await expectLiveStoryToGoOn(atWork);

  expect(readFileSync(join(machine.env.HANDRAIL_HOME, 'engine/at-login.sh'), 'utf8')).toContain(prefix);
  expect(await machine.exec(olderCommand[0], ['up'])).toMatchObject({
    exitCode: 4,
    stderr: expect.stringContaining(`the older ${OLDER_VERSION}`),
  });
});

test('after an install from git over its files, `ship` replaces the worker, and both stories go on', async () => {
  const atWork = await olderAtWork(toolchains[11]);
  const { machine, prefix, project, older } = atWork;
  await install(machine, toolchains[11], `git+${pathToFileURL(repository)}`, prefix);
  expect(isRunning(older.process.pid)).toBe(true);

  expect(await project.decide('ship', 'waiting')).toMatchObject({
    exitCode: 0,
    screen: expect.stringContaining(`Replacing the worker of Handrail ${OLDER_VERSION}`),
  });
  await expectLiveStoryToGoOn(atWork);
});
