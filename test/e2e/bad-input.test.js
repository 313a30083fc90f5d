import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test } from 'vitest';
import { createProject, useMachine } from '../support/project.js';

const machine = useMachine();

afterEach(() => {
  expect(existsSync(join(machine.env.HANDRAIL_HOME, 'engine')), 'bad input started the engine').toBe(false);
});

function expectRefusal({ exitCode, stderr }, ...parts) {
  for (const part of parts) expect(stderr).toContain(part);
  expect(stderr).not.toMatch(/^\s+at /m);
  expect(exitCode).toBe(2);
}

test.each([
  [
    '[checks]\ntest = "true"\n\n[review]\nmax_cycle = 2',
    ['config.toml:5', 'review.max_cycle', 'Change it to "max_cycles"'],
  ],
  ['[checks]\ntest = "true"\n[review]\nmax_cycles = "three"', ['config.toml:4', 'whole number', '"three"']],
  ['[checks]\ntest = "true"\n[agents]\ntimeout = "60"', ['config.toml:4', 'with its unit']],
  ['[checks]\ntest = npm test', ['config.toml:2', 'not valid TOML']],
  ['base = "main"\n\n[checks]\n', ['config.toml:3', 'no checks are configured', 'test = "npm test"']],
  ['base = "trunk"\n[checks]\ntest = "true"', ['config.toml:1', 'no such local branch', 'one of: main']],
  ['[checks]\ntest = "npn test"', ['config.toml:2', 'npn', 'no such program']],
  ['[checks]\ntest = "true"\n[worktree]\ncopy = [".env"]', ['config.toml:4', '.env']],
])('the config %j is refused, with the line and the fix', async (config, parts) => {
  const project = await createProject(machine);
  await project.story({});
  project.write({ '.handrail/config.toml': config });
  expectRefusal(await project.build(), ...parts);
  expect(await project.run(['doctor'])).toMatchObject({ exitCode: 2, stdout: expect.stringContaining(parts[0]) });
});

test('with no config, the fix is init', async () => {
  const project = await createProject(machine, { config: null });
  expectRefusal(await project.build(), 'no checks are configured', 'handrail init');
});

test.each([['build'], ['status'], ['logs'], ['cancel'], ['story', 'ready']])(
  '%s refuses an unknown story',
  async (...command) => {
    const project = await createProject(machine);
    await project.story({});
    expectRefusal(await project.run([...command, 'tsak']), '.handrail/stories/tsak.md', 'Did you mean "task"?');
    expectRefusal(await project.run([...command, '../../etc/passwd']), 'is not a story id');
  },
);

test.each([['init'], ['build', 'task'], ['status'], ['gc'], ['story', 'new', 'x']])(
  '%s refuses a folder that is not a repository',
  async (...command) => {
    expectRefusal(await machine.run(command), 'is not in a git repository', 'git init');
  },
);

test.each([['init'], ['build', 'task'], ['build', '--goal', 'x']])(
  '%s refuses a repository with no commit',
  async (...command) => {
    const cwd = machine.folder('empty');
    await machine.exec('git', ['init'], { cwd });
    expectRefusal(await machine.run(command, { cwd }), 'has no commit yet', 'git commit');
  },
);

test('a missing git identity is said before any agent runs', async () => {
  const project = await createProject(machine);
  await project.story({});
  await project.git('config', '--unset', 'user.email');
  await project.git('config', 'user.useConfigOnly', 'true');
  expectRefusal(await project.build(), 'git config --global user.name');
});

test('a story past the size limit is refused', async () => {
  const project = await createProject(machine);
  project.write({ '.handrail/stories/huge.md': 'x'.repeat(300_000) });
  expectRefusal(await project.run(['story', 'ready', 'huge']), 'the limit is 256 KiB');
});

test('bad usage is exit 2, and under --json an error is one JSON value', async () => {
  const project = await createProject(machine);
  expectRefusal(await project.run(['biuld']), 'Did you mean "handrail build"?');
  expectRefusal(await project.run(['build']), '--goal');
  expect((await project.run(['status', '--nope', '--json'])).json.error).toContain('--nope');
  expect((await project.run(['status', 'nothing', '--json'])).json).toEqual({
    error: expect.stringContaining('no story'),
    next: expect.any(String),
  });
});

test("an agent's script that is not committed is said to be so", async () => {
  const project = await createProject(machine, {
    config: { agents: { builder: 'mine' }, agent: { mine: { command: ['sh', 'agent.sh'] } } },
  });
  project.write({ 'agent.sh': 'true' });
  await project.story({});
  expectRefusal(await project.build(), 'agent.sh, which is not committed on main');
  expect((await project.run(['doctor'])).exitCode).toBe(2);
});
