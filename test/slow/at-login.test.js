import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { launchdAgent, loginScript } from '../../model/at-login.ts';
import { engineProcesses, keeperOf } from '../support/engine.js';
import { loopsOf } from '../support/loops.js';
import { isRunning, writeFiles } from '../support/machine.js';
import { createProject, freshMachine, RIGHT } from '../support/project.js';
import { runAsSystemd, standInForSystemd } from '../support/systemd.js';

const AWKWARD = `100%h \${HOME} "it's" <a&b> é`;

const atLogin = async (machine, options) => (await machine.run(['up', '--at-login', '--json'], options)).json;
const loginRow = async (project) => (await project.run(['doctor', '--json'])).json.find(({ name }) => name === 'login');
const scriptOf = ({ env }) => join(env.HANDRAIL_HOME, 'engine/at-login.sh');

async function cutPower(machine) {
  const { worker, server } = engineProcesses(machine);
  const pids = [worker, server, keeperOf(worker)].filter(Boolean);
  for (const signal of ['SIGSTOP', 'SIGKILL']) for (const pid of pids) process.kill(pid, signal);
  await expect.poll(() => pids.some(isRunning)).toBe(false);
}

test("after a reboot, the unit's command alone sets a loop and a story going", { timeout: 150_000 }, async () => {
  const machine = freshMachine();
  machine.env.HANDRAIL_HOME = join(machine.root, AWKWARD);
  const systemd = standInForSystemd(machine);
  const project = await createProject(machine, { config: { agents: { retry_delay: '15s' } } });
  const loops = loopsOf(project);
  loops.write({ often: { command: ['story', 'list'], cron: '* * * * *', agent: false } });
  expect(await loops.apply()).toContain('handrail up --at-login');
  expect(await loginRow(project)).toMatchObject({ ok: false, needed: false, fix: 'handrail up --at-login' });

  const { service } = await atLogin(machine);
  expect(dirname(service)).toBe(join(machine.env.HOME, '.config/systemd/user'));
  expect(systemd.asked()).toContain(`--user enable --now ${basename(service)}`);
  expect(await loops.apply()).not.toContain('--at-login');
  expect(await loginRow(project)).toMatchObject({ ok: true });

  await project.story({ builder: ['exit 75', RIGHT] });
  await project.run(['build', 'task', '--detach']);
  await expect.poll(async () => (await project.status()).status).toBe('waiting');
  await cutPower(machine);
  const bootedAt = new Date().toISOString();
  expect(project.runs('builder')).toHaveLength(1);

  expect(await runAsSystemd(machine, service, 'ExecStart')).toMatchObject({ exitCode: 0 });
  await expect.poll(() => project.runs('builder')).toHaveLength(2);
  await expect.poll(async () => (await project.status()).status).toBe('merge-ready');
  const ranSince = async () => (await loops.history('often')).some((run) => run.startedAt > bootedAt && run.endedAt);
  await expect.poll(ranSince, { interval: 1000, timeout: 90_000 }).toBe(true);

  await runAsSystemd(machine, service, 'ExecStop');
  expect(engineProcesses(machine)).toEqual({});
});

test('each state folder has a unit of its own, which `down` leaves and `down --at-login` removes', async () => {
  const [machine, other] = [freshMachine(), freshMachine()];
  other.env.XDG_CONFIG_HOME = join(machine.env.HOME, '.config');
  const systemd = standInForSystemd(machine);
  standInForSystemd(other, { lingers: true });
  expect((await machine.run(['up', '--at-login'])).stdout).toContain('loginctl enable-linger');
  expect((await other.run(['up', '--at-login'])).stdout).not.toContain('linger');
  const { service } = await atLogin(machine);
  expect(readdirSync(dirname(service))).toHaveLength(2);

  expect((await machine.run(['down'])).stdout).toContain('handrail down --at-login');
  expect(existsSync(service)).toBe(true);
  expect((await machine.run(['down', '--at-login'])).stdout).toContain('no longer starts at login');
  expect(systemd.asked()).toContain(`--user disable --now ${basename(service)}`);
  expect(readdirSync(dirname(service))).toEqual([basename((await atLogin(other)).service)]);
  expect(existsSync(scriptOf(machine))).toBe(false);
  expect((await machine.run(['down', '--at-login'])).stdout).toContain('was not set to start at login');
});

test("a cluster's settings are kept where only their owner reads them, and follow a move", async () => {
  const [cluster, machine] = [freshMachine(), freshMachine()];
  standInForSystemd(machine);
  const { address } = (await cluster.run(['up', '--json'])).json;
  const env = { TEMPORAL_ADDRESS: address, TEMPORAL_API_KEY: 'invented-key', TEMPORAL_TLS: 'false' };
  await machine.run(['up'], { env });
  expect(await machine.run(['up', '--at-login'])).toMatchObject({
    exitCode: 4,
    stderr: expect.stringContaining('no TEMPORAL_ variable'),
  });

  const { service } = await atLogin(machine, { env: { ...env, GITHUB_TOKEN: 'invented-token' } });
  expect(readFileSync(service, 'utf8')).not.toContain('invented');
  expect(readFileSync(scriptOf(machine), 'utf8').match(/invented-\w+/g)).toEqual(['invented-key']);
  expect(statSync(scriptOf(machine)).mode & 0o777).toBe(0o600);
  await cutPower(machine);
  expect((await runAsSystemd(machine, service, 'ExecStart')).stdout).toContain(address);

  await machine.run(['down']);
  await machine.run(['up']);
  expect(readFileSync(scriptOf(machine), 'utf8')).not.toContain('invented');
});

test('with no systemd, or one that refuses, nothing is left behind', async () => {
  const machine = freshMachine();
  expect(await machine.run(['up', '--at-login'])).toMatchObject({
    exitCode: 4,
    stderr: expect.stringMatching(/no systemctl\.\n.*handrail up$/),
  });
  standInForSystemd(machine, { refuses: 'show' });
  expect(await machine.run(['up', '--at-login'])).toMatchObject({
    exitCode: 4,
    stderr: expect.stringContaining('It will not show.'),
  });
  expect(engineProcesses(machine)).toEqual({});

  standInForSystemd(machine, { refuses: 'enable' });
  expect(await machine.run(['up', '--at-login'])).toMatchObject({
    exitCode: 5,
    stderr: expect.stringContaining('It will not enable.'),
  });
  expect(readdirSync(join(machine.env.HOME, '.config/systemd/user'))).toEqual([]);
  expect(existsSync(scriptOf(machine))).toBe(false);
});

test("the script keeps no session's variables, and turns to PATH when its Node or its Handrail is gone", async () => {
  const machine = freshMachine();
  const folder = join(machine.root, AWKWARD);
  mkdirSync(folder);
  const [cli, script] = ['cli.cjs', 'script.sh'].map((name) => join(folder, name));
  writeFileSync(cli, 'console.log(process.argv[2], process.env.EMAIL, process.env.SSH_AUTH_SOCK)');
  writeFiles(machine.bin, { handrail: '#!/bin/sh\necho "$1 from PATH"' });
  const run = async (...programs) => {
    writeFileSync(script, loginScript(...programs, { PATH: machine.bin, EMAIL: AWKWARD, SSH_AUTH_SOCK: 'old' }));
    return (await machine.exec('/bin/sh', [script, 'up'], { env: { PATH: '/nowhere', SSH_AUTH_SOCK: 'new' } })).stdout;
  };
  expect(await run(join(folder, 'gone'), cli)).toBe(`up ${AWKWARD} new`);
  expect(await run(process.execPath, join(folder, 'gone'))).toBe('up from PATH');
});

test("Python's parser of property lists reads the launchd agent back", async () => {
  const script = `/Users/${AWKWARD}/at-login.sh`;
  const program = 'import json, plistlib, sys; print(json.dumps(plistlib.loads(sys.stdin.buffer.read())))';
  const input = launchdAgent('handrail-1', script, `${script}.log`);
  const { stdout } = await freshMachine().exec(process.env.HANDRAIL_TEST_PYTHON, ['-c', program], { input });
  expect(JSON.parse(stdout)).toMatchObject({
    Label: 'handrail-1',
    ProgramArguments: ['/bin/sh', '-c', expect.stringContaining('"$0" up'), script],
    RunAtLoad: true,
    AbandonProcessGroup: true,
    StandardErrorPath: `${script}.log`,
  });
});
