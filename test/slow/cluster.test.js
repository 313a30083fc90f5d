import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { engineProcesses, keeperOf, storedText, workerLog } from '../support/engine.js';
import { writeFiles } from '../support/machine.js';
import { createProject, freshMachine, RIGHT, useMachine } from '../support/project.js';
import { makeCertificates, SERVER_NAME, tlsProxy } from '../support/tls-proxy.js';

const KEY = 'the-right-key-4711';
const WRONG_KEY = 'a-wrong-key-0815';
const cluster = useMachine();
const certificates = cluster.folder('certificates');
const doors = {};

beforeAll(async () => {
  const [{ json }] = await Promise.all([cluster.run(['up', '--json']), makeCertificates(certificates)]);
  doors.plain = { address: json.address, close() {} };
  doors.mutual = await tlsProxy(json.address, certificates);
  doors.keyed = await tlsProxy(json.address, certificates, KEY);
});
afterAll(() => {
  for (const door of Object.values(doors)) door.close();
});

const TRUST = { TEMPORAL_TLS_SERVER_CA_CERT_PATH: 'ca.pem', TEMPORAL_TLS_SERVER_NAME: SERVER_NAME };
const as = (name) => ({ TEMPORAL_TLS_CLIENT_CERT_PATH: `${name}.pem`, TEMPORAL_TLS_CLIENT_KEY_PATH: `${name}.key` });
const up = (machine, env, cwd = certificates) => machine.run(['up', '--json'], { cwd, env });

/** Certificates in a folder of HOME, which a run can read. */
function withCertificates() {
  const machine = freshMachine();
  const folder = join(machine.env.HOME, 'temporal');
  cpSync(certificates, folder, { recursive: true });
  return { machine, folder };
}

test('mutual TLS works from relative paths, through a crash, and an agent cannot read the key', async () => {
  const { machine, folder } = withCertificates();
  const env = { TEMPORAL_ADDRESS: doors.mutual.address, ...TRUST, ...as('client') };
  const { workerPid } = (await up(machine, env, folder)).json;
  const project = await createProject(machine);
  await project.story({ builder: [`cat ~/temporal/client.* > "$SCRIPTS/read"; ${RIGHT}`] });

  process.kill(workerPid, 'SIGKILL');
  expect((await project.build()).json.status).toBe('merge-ready');
  expect(engineProcesses(machine).server).toBeUndefined();
  expect(project.noted('read').filter((line) => line.includes('BEGIN'))).toEqual(['-----BEGIN CERTIFICATE-----']);
});

test('an API key reaches the cluster, and no output, file or agent', async () => {
  const { machine, folder } = withCertificates();
  const door = await tlsProxy(doors.plain.address, certificates, KEY);
  onTestFinished(door.close);
  const env = { ...TRUST, TEMPORAL_ADDRESS: door.address, TEMPORAL_API_KEY: KEY };
  const started = await up(machine, env, folder);
  const project = await createProject(machine);
  await project.story({ builder: [`cat /proc/*/environ > "$SCRIPTS/read"; env >> "$SCRIPTS/read"; ${RIGHT}`] });
  const built = await project.build('task', { env });
  expect(built.json.status).toBe('merge-ready');
  const doctor = await project.run(['doctor'], { env });
  expect(doctor.stdout).toContain(door.address);
  expect(project.noted('read')).toContain('HANDRAIL_ROLE=builder');

  project.write({ 'loops/list.toml': 'command = ["story", "list"]\ncron = "0 4 29 2 *"\nagent = false' });
  expect((await project.terminal(['loops', 'apply', '--yes'], { env }).exited).exitCode).toBe(0);
  expect((await project.run(['loops', 'run', 'list'])).exitCode).toBe(0);

  door.close();
  await expect.poll(() => workerLog(machine)).toContainEqual(expect.objectContaining({ sdkComponent: 'core' }));
  expect(JSON.stringify([started, built, doctor, project.noted('read')])).not.toContain(KEY);
  expect(storedText(machine, () => false)).not.toContain(KEY);
});

test("a profile serves as well, its file is hidden from agents, and an empty variable doesn't override it", async () => {
  const { machine, folder } = withCertificates();
  const tls = `tls = { server_ca_cert_path = "ca.pem", server_name = "${SERVER_NAME}" }`;
  writeFiles(folder, { 'my.toml': `[profile.work]\naddress = "${doors.keyed.address}"\napi_key = "${KEY}"\n${tls}` });
  const env = { TEMPORAL_PROFILE: 'work', TEMPORAL_CONFIG_FILE: 'my.toml', TEMPORAL_API_KEY: '' };
  expect((await up(machine, env, folder)).json).toMatchObject({ address: doors.keyed.address, serverPid: null });

  const project = await createProject(machine);
  await project.story({ builder: [`ls ~/temporal > "$SCRIPTS/read"; ${RIGHT}`] });
  expect((await project.build()).json.status).toBe('merge-ready');
  expect(project.noted('read')).toContain('ca.pem');
  expect(project.noted('read')).not.toContain('my.toml');
});

test.each([
  ['a client certificate', 'mutual', TRUST],
  ['a client certificate that it trusts', 'mutual', { ...TRUST, ...as('stranger') }],
  [
    'its certificate is from an unknown authority',
    'mutual',
    { ...TRUST, TEMPORAL_TLS_SERVER_CA_CERT_PATH: 'stranger.pem' },
  ],
  ['its certificate is for another name', 'mutual', { TEMPORAL_TLS_SERVER_CA_CERT_PATH: 'ca.pem' }],
  ['key does not fit its certificate', 'mutual', { ...TRUST, ...as('client'), TEMPORAL_TLS_CLIENT_KEY_PATH: 'ca.key' }],
  ['must be given together', 'mutual', { TEMPORAL_TLS_CLIENT_CERT_PATH: 'client.pem' }],
  ['nobody.pem', 'mutual', as('nobody')],
  ['it refuses your credentials', 'keyed', { ...TRUST, TEMPORAL_API_KEY: WRONG_KEY }],
  ['it does not speak TLS', 'plain', { TEMPORAL_API_KEY: WRONG_KEY }],
  ['has no namespace "absent"', 'plain', { TEMPORAL_NAMESPACE: 'absent' }],
  ["Profile 'absent' not found", 'plain', { TEMPORAL_PROFILE: 'absent' }],
  ['Invalid TOML', 'plain', { TEMPORAL_CONFIG_FILE: 'broken.toml' }],
])('a wrong setting is explained: %s', async (words, door, env) => {
  writeFiles(certificates, { 'broken.toml': `[profile.default]\napi_key = "${WRONG_KEY}` });
  const machine = freshMachine();
  const result = await up(machine, { TEMPORAL_ADDRESS: doors[door].address, ...env });
  expect([result.exitCode, result.json.error]).toEqual([5, expect.stringContaining(words)]);
  expect(result.json.next).toMatch(/TEMPORAL_.* run: /);
  expect(result.stderr + storedText(machine, () => false)).not.toContain(WRONG_KEY);
});

test('after a reboot, a command without the variables does not move a state folder off its cluster', async () => {
  const machine = freshMachine();
  const env = { TEMPORAL_ADDRESS: doors.plain.address };
  const { workerPid } = (await up(machine, env)).json;
  const keeper = keeperOf(workerPid);
  process.kill(workerPid, 'SIGSTOP');
  for (const pid of [keeper, workerPid]) process.kill(pid, 'SIGKILL');

  expect(await up(machine)).toMatchObject({ exitCode: 4, stderr: expect.stringContaining(doors.plain.address) });
  expect(engineProcesses(machine)).toEqual({});
  expect((await up(machine, env)).json.address).toBe(doors.plain.address);
  await machine.run(['down']);
  expect((await up(machine)).json.serverPid).toEqual(expect.any(Number));
});
