import { mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { chatting, withChat } from '../support/chat.js';
import { createProject, RIGHT, useMachine } from '../support/project.js';
import { cli } from '../support/temporal.js';

const machine = useMachine();
const LISTED = {
  story: { files: ['src/allowed.ts', 'docs/**', 'answer.txt'] },
  files: { 'src/allowed.ts': '', 'src/other.ts': '', 'docs/a.md': '' },
};
const patch = (...headers) =>
  ['*** Begin Patch', ...headers.map((header) => `*** ${header}\n+x`), '*** End Patch'].join('\n');

describe('edit', () => {
  test('judges where a path leads, and needs no engine', async () => {
    const project = await chatting(machine, LISTED);
    const link = (target, name) => symlinkSync(target, join(project.path, name));
    link('../src', 'docs/out');
    link('../src/new.ts', 'docs/dangling');
    link(machine.folder('elsewhere'), 'docs/away');
    link('loop', 'docs/loop');
    link('docs', 'alias');
    const linked = join(machine.folder('links'), 'checkout');
    symlinkSync(project.path, linked);
    await project.run(['down']);

    const refused = [
      'src/other.ts',
      'src/allowed.ts/../other.ts',
      'docs/out/other.ts',
      'docs/out/../README.md',
      'docs/dangling',
      'docs/away/x',
      'docs/loop',
      '../x',
      '.',
      join(linked, 'src/other.ts'),
    ];
    const allowed = [
      'src/allowed.ts',
      './src/allowed.ts',
      'src//allowed.ts',
      'docs/new/deep.md',
      'alias/a.md',
      join(project.path, 'src/allowed.ts'),
      join(linked, 'src/allowed.ts'),
      '~/.claude/plans/plan.md',
    ];
    for (const path of refused) expect(await project.edit(path), path).toBe(2);
    for (const path of allowed) expect(await project.edit(path), path).toBe(0);
    for (const cwd of [join(project.path, 'src'), join(linked, 'src')])
      expect([await project.edit('allowed.ts', { cwd }), await project.edit('other.ts', { cwd })]).toEqual([0, 2]);
    expect(await project.edit(join(project.path, 'src/other.ts'), { cwd: machine.root })).toBe(2);
    expect((await project.run(['doctor'])).stdout).toMatch(/engine +stopped/);
  });

  test("reads each host's tools", async () => {
    const project = await chatting(machine, LISTED);
    const claude = (tool_name, tool_input) => ({ tool_name, tool_input, cwd: project.path });
    const forms = [
      ['claude', (path) => claude('Edit', { file_path: path })],
      ['claude', (path) => claude('NotebookEdit', { notebook_path: path })],
      ['codex', (path) => claude('apply_patch', { command: patch('Add File: docs/b.md', `Delete File: ${path}`) })],
      [
        'codex',
        (path) =>
          claude('apply_patch', {
            command: patch(`Update File: ${path}`, 'Move to: docs/b.md').replaceAll('\n', '\r\n'),
          }),
      ],
      ['codex', (path) => claude('apply_patch', { command: patch('Update File: docs/a.md', `Move to: ${path}`) })],
      ['codex', (path) => claude('Bash', { command: `apply_patch <<EOF\n${patch(`Update File: ${path}`)}\nEOF` })],
      [
        'cursor',
        (path) =>
          `\ufeff${JSON.stringify({ tool_name: 'Delete', tool_input: { file_path: path }, workspace_roots: [project.path] })}`,
      ],
      [
        'copilot',
        (path) => ({
          toolName: 'create',
          toolArgs: JSON.stringify({ path, file_text: patch('Add File: x') }),
          cwd: project.path,
        }),
      ],
      ['copilot', (path) => ({ toolName: 'apply_patch', toolArgs: patch(`Update File: ${path}`), cwd: project.path })],
      [
        'copilot',
        (path) =>
          claude('multi_replace_string_in_file', { replacements: [{ filePath: 'docs/a.md' }, { filePath: path }] }),
      ],
    ];
    for (const [host, payloadFor] of forms) {
      const exitFor = async (path) =>
        (await project.guard('edit', payloadFor(path), { host, cwd: machine.root })).exitCode;
      expect([await exitFor('src/allowed.ts'), await exitFor('src/other.ts')], String(payloadFor)).toEqual([0, 2]);
    }
    expect(
      (await project.guard('edit', claude('read_file', { filePath: 'src/other.ts' }), { host: 'copilot' })).exitCode,
    ).toBe(0);

    const refusal = async (more, host) =>
      JSON.parse((await project.guard('edit', { ...claude('Write', { file_path: 'x' }), ...more }, { host })).stdout);
    expect(await refusal({ cursor_version: '3' }, 'claude')).toMatchObject({
      permission: 'deny',
      agent_message: expect.stringContaining('outside'),
    });
    expect(await refusal({}, 'copilot')).toMatchObject({
      permissionDecision: 'deny',
      hookSpecificOutput: { permissionDecision: 'deny' },
    });
  });

  test('refuses what it cannot read', async () => {
    const project = await chatting(machine, LISTED);
    for (const payload of [
      '',
      '{"tool_name":',
      '[]',
      'null',
      '{}',
      { tool_name: 'Edit', tool_input: {} },
      { tool_name: 7 },
    ])
      expect((await project.guard('edit', payload)).exitCode, JSON.stringify(payload)).toBe(2);
    for (const path of [7, null, ['src/allowed.ts'], {}, '', 'src/allowed.ts\0'])
      expect(await project.edit(path), JSON.stringify(path)).toBe(2);
    expect(await project.run(['guard', 'edit', '--json'], { input: '{' })).toMatchObject({
      exitCode: 2,
      json: { verdict: 'refuse' },
    });
  });

  test('holds to the frozen list, and keeps config, hooks, the key and the gates from the agent', async () => {
    const project = await chatting(machine, { story: { files: ['**', '!secret.txt'] } });
    project.write({
      '.handrail/stories/task.md': project.read('.handrail/stories/task.md').replace('- !secret.txt', ''),
    });
    for (const path of [
      'secret.txt',
      '.handrail/config.toml',
      '.claude/settings.local.json',
      '.git/hooks/pre-commit',
      '.git/handrail/active.json',
      '.Cursor/hooks.json',
    ])
      expect(await project.edit(path), path).toBe(2);
    const shell = async (command) =>
      (await project.guard('edit', { tool_name: 'Shell', tool_input: { command } })).exitCode;
    for (const command of [
      'handrail ship task -y',
      'cd x && env -u CLAUDECODE npx handrail  story answer y',
      `cat "${machine.env.HANDRAIL_HOME}/key"`,
      `cat "${machine.env.HANDRAIL_HOME}/team/membership.json"`,
      'handrail team key',
    ])
      expect(await shell(command), command).toBe(2);
    for (const command of ['handrail story advance', 'echo "run handrail ship task"', 'handrail status shipping'])
      expect(await shell(command), command).toBe(0);
  });

  test('needs an active story, only warns without a list, and passes where Handrail is not used', async () => {
    const project = withChat(await createProject(machine));
    expect([await project.edit('x'), (await project.guard('edit', '{')).exitCode]).toEqual([0, 0]);
    await project.story({});
    expect([await project.edit('x'), await project.edit('x', { env: { HANDRAIL_GUARD: 'off' } })]).toEqual([2, 0]);
    await project.run(['story', 'activate', 'task']);
    const warned = await project.guard('edit', { tool_name: 'Write', tool_input: { file_path: 'x' } });
    expect([warned.exitCode, JSON.parse(warned.stdout).systemMessage]).toEqual([
      0,
      expect.stringContaining('no file list'),
    ]);
    await project.run(['cancel', 'task']);
    expect(await project.edit('x')).toBe(2);
    rmSync(join(project.path, '.handrail'), { recursive: true });
    expect(await project.edit('x')).toBe(0);
  });

  test("inside one of Handrail's own runs, the story is the run's", async () => {
    const project = await chatting(machine, { story: { files: ['chat.txt'] } });
    const guard = (name, payload) =>
      `echo '${JSON.stringify(payload)}' | node '${cli}' guard ${name}; echo $? >> "$SCRIPTS/exits"`;
    const edit = (path) => guard('edit', { tool_name: 'Write', tool_input: { file_path: path } });
    const steps = [
      edit('answer.txt'),
      edit('chat.txt'),
      'touch stray',
      guard('stop', {}),
      `rm stray; ${RIGHT}`,
      guard('stop', {}),
    ];
    project.configure({ sandbox: { writable: [join(cli, '..')] } });
    await project.story({ id: 'built', files: ['answer.txt'], builder: [steps.join('\n')] });
    await project.build('built');
    expect(project.noted('exits')).toEqual(['0', '2', '2', '0']);
  });
});

test('session offers the first three, then prints the active story, and is remembered', async () => {
  const project = withChat(await createProject(machine));
  for (const [id, priority] of Object.entries({ a: 'P3', b: 'P0', c: 'P2', d: 'P1' }))
    await project.story({
      id,
      text: `---\npriority: ${priority}\n---\n# Story ${id}\n\n## Acceptance criteria\n- \`${id}.txt\` exists\n`,
    });
  expect((await project.guard('session', { session_id: 's1' })).stdout).toMatch(
    /\nb .*\nd .*\nc .*\n.*handrail story activate b$/,
  );
  expect((await project.guard('prompt', { prompt: 'hello' })).stdout).toContain('handrail story activate');
  await project.run(['story', 'activate', 'd']);
  expect(
    JSON.parse((await project.guard('session', { conversation_id: 'c1' }, { host: 'cursor' })).stdout)
      .additional_context,
  ).toContain('`d.txt` exists');
  expect((await project.run(['hosts', 'whoami', '--json'], { env: { CLAUDECODE: '1' } })).json).toMatchObject({
    host: 'claude',
    story: 'd',
    sessions: [
      { host: 'cursor', session: 'c1', story: 'd' },
      { host: 'claude', session: 's1', story: null },
    ],
  });
});

test('prompt gives the stage and the questions, flags another subject, and never blocks', async () => {
  const project = await chatting(machine);
  await project.run(['story', 'ask', 'Upper case?']);
  const said = async (prompt) => (await project.guard('prompt', { prompt })).stdout;
  expect(await said('go on')).toMatch(/task.*Stage: building.*Upper case\?\n```$/s);
  expect(await said('Which encoding should the answers file have on Windows?')).not.toContain('unrelated');
  expect(await said('Migrate the billing database to Postgres tonight')).toContain('unrelated');
  expect((await project.guard('prompt', '{')).exitCode).toBe(0);
});

test('stop sends the agent back once, for a stray file or unchecked work', async () => {
  const project = await chatting(machine);
  const stop = (payload = { stop_hook_active: false }, host = 'claude') => project.guard('stop', payload, { host });
  expect((await stop()).exitCode).toBe(0);
  project.write({ 'answer.txt': 'right\n', 'stray.txt': '' });
  expect(await stop()).toMatchObject({ exitCode: 2, stderr: expect.stringMatching(/stray.txt.*have not passed/s) });
  expect((await stop({ stop_hook_active: true })).exitCode).toBe(0);
  expect(JSON.parse((await stop({ status: 'completed', loop_count: 0 }, 'cursor')).stdout).followup_message).toContain(
    'stray.txt',
  );
  for (const payload of [
    { status: 'completed', loop_count: 1 },
    { status: 'aborted', loop_count: 0 },
  ])
    expect((await stop(payload, 'cursor')).stdout).toBe('');

  rmSync(join(project.path, 'stray.txt'));
  expect([JSON.parse((await stop({}, 'copilot')).stdout).decision, (await stop({}, 'copilot')).stdout]).toEqual([
    'block',
    '',
  ]);
  await project.run(['story', 'check']);
  expect((await stop()).exitCode).toBe(0);
  project.write({ 'answer.txt': 'right, and changed\n' });
  expect((await stop()).exitCode).toBe(2);
});

describe("git's hooks", () => {
  const noting = (name) => `echo "${name} $(cat | wc -l)" >> "$SCRIPTS/hooks"\n`;
  const SET_UPS = {
    'plain hooks': (name) => ({ [`.git/hooks/${name}`]: `#!/bin/sh -e\n${noting(name)}` }),
    'hooks in another language': (name) => ({
      [`.git/hooks/${name}`]: `#!/usr/bin/env node\nrequire('child_process').execSync(${JSON.stringify(noting(name))}, { stdio: 'inherit' });\n`,
    }),
    'core.hooksPath': (name) => ({ [`tools/hooks/${name}`]: `#!/bin/bash\nset -eu\n${noting(name)}` }),
    Husky: (name) => ({ [`.husky/${name}`]: noting(name) }),
  };

  test.each(Object.keys(SET_UPS))('chain with %s', async (kind) => {
    const project = await createProject(machine, LISTED);
    const hooks = Object.assign(...['pre-commit', 'pre-push'].map(SET_UPS[kind]));
    await project.story(LISTED.story);
    await project.commit(hooks);
    const bin = machine.folder('bin');
    symlinkSync(cli, join(bin, 'handrail'));
    project.env.PATH = `${bin}:${machine.bin}`;
    if (kind === 'core.hooksPath') await project.git('config', 'core.hooksPath', 'tools/hooks');
    if (kind === 'Husky')
      await machine.exec(process.execPath, [join(cli, '../../node_modules/husky/bin.js')], { cwd: project.path });
    const remote = machine.folder('remote');
    await project.git('init', '--bare', remote);
    const git = async (...args) =>
      (await machine.exec('git', args, { cwd: project.path, env: project.env })).exitCode === 0;
    await project.run(['hosts', 'install', 'claude']);
    await project.commit({ 'src/other.ts': 'no story is active' });

    await project.git('switch', '-c', 'work');
    await project.run(['story', 'activate', 'task']);
    project.write({ 'src/allowed.ts': 'changed', 'src/other.ts': 'changed' });
    expect(await git('commit', '-am', 'Both')).toBe(false);
    await project.git('checkout', 'src/other.ts');
    await project.git('mv', 'src/other.ts', 'docs/moved.md');
    expect(await project.run(['guard', 'diff', '--staged'])).toMatchObject({
      exitCode: 2,
      stderr: expect.stringMatching(/:\n {2}src\/other.ts\nLeave/),
    });
    await project.git('mv', 'docs/moved.md', 'src/other.ts');
    rmSync(join(project.scripts, 'hooks'));
    expect([await git('commit', '-am', 'One'), await git('push', remote, 'work')]).toEqual([true, false]);
    await project.run(['story', 'check']);
    expect(await git('push', remote, 'work')).toBe(true);
    expect(project.noted('hooks').map((line) => line.replace(/ +/, ' '))).toEqual(['pre-commit 0', 'pre-push 1']);

    await project.run(['hosts', 'uninstall']);
    for (const [path, text] of Object.entries(hooks)) expect(project.read(path)).toBe(text);
  });

  test("a merge of the base is not the story's change, and a Handrail that has gone stops nobody", async () => {
    const project = await chatting(machine, LISTED);
    await project.git('branch', 'work');
    await project.commit({ 'src/other.ts': 'theirs' });
    await project.run(['hosts', 'install', 'claude']);
    await project.git('switch', 'work');
    await project.git('merge', '--no-ff', '--no-commit', 'main');
    await project.git('commit', '--no-edit');
    mkdirSync(join(project.path, 'new'));
    project.write({
      '.git/hooks/pre-commit': project.read('.git/hooks/pre-commit').replace('handrail.cjs', 'gone.cjs'),
    });
    await project.commit({ 'new/x': '' });
    expect(await project.git('status', '--porcelain')).toBe('');
  });
});
