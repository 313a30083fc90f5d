import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { createProject, useMachine } from '../support/project.js';
import { REPOSITORIES } from '../support/repositories.js';
import { projectRoot } from '../support/temporal.js';

const machine = useMachine();
const NODE = { 'package.json': '{"scripts": {"test": "node --test"}}' };
const withFiles = (files) => createProject(machine, { config: null, files });
const startingWith = (versions = {}) =>
  Object.fromEntries(
    Object.entries(versions).map(([name, start]) => [
      name,
      expect.stringMatching(`^${start}${start.endsWith('.') ? '\\d[\\d.]*' : ''}$`),
    ]),
  );

test.each(Object.entries(REPOSITORIES))(
  '%s',
  async (_, { files, tools, services, sources = {}, remarks = [], ...rest }) => {
    const project = await withFiles(files);
    const { json } = await project.run(['env', 'show', '--json']);
    expect(json.spec).toEqual({
      ...{ hosts: ['claude', 'cursor', 'amp', 'codex'], system: [], variables: [], exports: {}, setup: {}, gate: [] },
      ...{ tools: startingWith(tools), services: startingWith(services), ...rest },
    });
    expect(json.remarks).toEqual(remarks.map((words) => expect.stringContaining(words)));
    expect(
      Object.fromEntries(json.findings.map(({ part, name, source }) => [`${part}.${name}`, source])),
    ).toMatchObject(sources);
    expect(json.findings.filter(({ source }) => !(source in files))).toEqual([]);
    expect(await project.git('status', '--porcelain')).toBe('');

    const applied = (await project.run(['env', 'apply', '--json'])).json;
    expect(applied.written).toEqual(json.files.map(({ path }) => path));
    expect((await project.run(['env', 'apply', '--json'])).json).toMatchObject({
      fingerprint: json.fingerprint,
      written: [],
    });
    const cwd = join(project.path, '.agents');
    expect(await execa(process.env.HANDRAIL_TEST_SHELLCHECK, readdirSync(cwd), { cwd, reject: false })).toMatchObject({
      stdout: '',
      exitCode: 0,
    });
  },
);

test('Handrail itself', async () => {
  const { json } = await machine.run(['env', 'show', '--json'], { cwd: projectRoot });
  expect(json.spec).toMatchObject({
    tools: startingWith({ node: '26.' }),
    setup: { node: 'npm ci' },
    checks: { build: 'npm run build', lint: 'npm run lint', typecheck: 'npm run typecheck', test: 'npm test' },
  });
  expect([Object.keys(json.spec.tools), json.spec.services, json.remarks]).toEqual([
    ['node'],
    { postgresql: expect.stringMatching(/^16\./) },
    [expect.stringContaining('docker-compose.yml also runs')],
  ]);
});

test.each([
  [{ 'package.json': '{\n"a": 1\n"b": "hunter2"}' }, 'package.json:3: this is not valid JSON (CommaExpected)'],
  [{ 'pyproject.toml': '[project]\nname = hunter2' }, 'pyproject.toml:2: this is not valid TOML'],
  [{ 'compose.yml': 'services:\n  db: [hunter2\n  x: 1' }, /compose\.yml:\d: this is not valid YAML/],
  [{ 'pom.xml': '<project>\n<a></project>' }, 'pom.xml:2: this is not valid XML'],
  [{ '.nvmrc': '18', '.tool-versions': 'nodejs 20.9.0' }, '.nvmrc asks for node 18, and .tool-versions for 20.9.0'],
  [
    { '.python-version': '3.9', 'pyproject.toml': '[project]\nrequires-python = "~=3.11"' },
    'asks for python 3.9, and pyproject.toml for ~=3.11',
  ],
])('%j is refused with its cause, and nothing is written', async (files, cause) => {
  const project = await withFiles({ ...NODE, ...files });
  const { exitCode, stderr } = await project.run(['env', 'apply']);
  expect([exitCode, await project.git('status', '--porcelain')]).toEqual([2, '']);
  expect(stderr).toMatch(cause);
  expect(stderr).not.toContain('hunter2');
});

test('a version in the spec settles a conflict', async () => {
  const project = await withFiles({
    ...NODE,
    '.nvmrc': '18',
    '.node-version': '20',
    '.handrail/env.toml': '[tools]\nnode = "22"\n',
  });
  expect((await project.run(['env', 'apply'])).exitCode).toBe(0);
  expect(project.read('.agents/setup')).toMatch(/nodejs=22\.\d+\.\d+/);
  expect((await project.run(['env', 'apply', '--json'])).json.written).toEqual([]);
});

test('a value planted in .env, a compose file or a workflow appears in no output', async () => {
  const planted = 'PLANTED91C4E7';
  const project = await withFiles({
    ...NODE,
    '.gitignore': '.env\n',
    '.env.example': `EXAMPLE=${planted}\n`,
    '.claude/settings.json': `{"env": {"API_KEY": "${planted}"}}`,
    'compose.yml': `services:\n  db:\n    image: postgres\n    environment: { POSTGRES_PASSWORD: ${planted} }\n  app:\n    build: .\n    environment: [IN_COMPOSE=${planted}]`,
    '.github/workflows/ci.yml': `on: pull_request\nenv: { IN_CI: ${planted} }\njobs:\n  test:\n    steps: [{ run: npm test, env: { IN_STEP: ${planted} } }]`,
  });
  project.write({
    '.env': `export API_KEY=${planted}\nQUOTED="a\n${planted}=b"\nPEM=-----BEGIN\n${planted}==\n${planted}=\n`,
  });
  const outputs = [];
  for (const args of ['env show', 'env apply', 'env status', 'env verify', 'doctor', 'init'])
    for (const flags of [[], ['--json']]) outputs.push(await project.run([...args.split(' '), ...flags]));
  const written = (await project.git('ls-files', '--others', '--exclude-standard')).split('\n').map(project.read);
  expect(JSON.stringify([outputs, written])).not.toContain(planted);
  expect(outputs[1].json.spec.variables).toEqual(['IN_CI', 'IN_COMPOSE', 'EXAMPLE', 'API_KEY', 'QUOTED', 'PEM']);
});

test("init shares the discovery, and the environment takes the config's own commands", async () => {
  const project = await withFiles({
    ...REPOSITORIES['two projects side by side, with submodules'].files,
    'Cargo.toml': '[',
  });
  const { stdout } = await project.run(['init']);
  expect(stdout).toContain("(cd 'web app' && npm test)");
  expect(stdout).toContain('Cargo.toml:1: this is not valid TOML');

  const configured = await createProject(machine, {
    config: { checks: { unit: 'make unit' }, worktree: { setup: 'make deps' } },
    files: { ...NODE, 'package-lock.json': '{}' },
  });
  const { spec } = (await configured.run(['env', 'show', '--json'])).json;
  expect([spec.setup, spec.checks]).toEqual([{ worktree: 'make deps' }, { unit: 'make unit' }]);
});
