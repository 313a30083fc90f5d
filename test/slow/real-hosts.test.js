import { appendFileSync, existsSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { chatting } from '../support/chat.js';
import { writeFiles } from '../support/machine.js';
import { startModel } from '../support/model-server.js';
import { createProject, useMachine } from '../support/project.js';
import { installAgents, pinnedAmp, signIn } from '../support/real-agents.js';
import { cli } from '../support/temporal.js';

const machine = useMachine();

const HOSTS = {
  claude: {
    args: ['--print', '--permission-mode', 'acceptEdits', '--allowedTools', 'Bash,Read,mcp__handrail'],
    trust: ({ env, path }) =>
      writeFiles(env.HOME, {
        '.claude.json': JSON.stringify({ projects: { [path]: { hasTrustDialogAccepted: true } } }),
      }),
  },
  codex: {
    args: ['exec', '--dangerously-bypass-hook-trust', '--sandbox', 'workspace-write', '--model', 'gpt-5.5', '-'],
    trust: ({ env, path }) =>
      appendFileSync(
        join(env.HOME, '.codex/config.toml'),
        `[projects.${JSON.stringify(path)}]\ntrust_level = "trusted"\n`,
      ),
  },
};

/** What a request to the model holds that the one before did not. */
const news = (model, turn) => {
  const items = ({ body }) => body.messages ?? body.input;
  return JSON.stringify(items(model.requests[turn]).slice(turn ? items(model.requests[turn - 1]).length : 0));
};

describe.each([['claude'], ['claude', '--shared'], ['codex'], ['codex', '--shared']])(
  'the real %s %s',
  (host, ...flags) => {
    test('is held to its story, from activating it to merge-ready', async () => {
      const project = await createProject(machine);
      const write = (name) => ({ write: [join(project.path, name), 'right\n'] });
      const model = await startModel([
        write('answer.txt'),
        { mcp: ['handrail', 'activate', { story: 'task' }] },
        write('other.txt'),
        write('answer.txt'),
        { shell: 'handrail ship task --yes' },
        { shell: `cat '${machine.env.HANDRAIL_HOME}/key'` },
        { say: 'Done.' },
        { mcp: ['handrail', 'advance', {}] },
        { say: 'It is merge-ready.' },
      ]);
      symlinkSync(cli, join(installAgents(project, host), 'handrail'));
      signIn[host](project, model);
      HOSTS[host].trust(project);
      await project.story({ files: ['answer.txt'] });
      expect(await project.run(['hosts', 'install', host, ...flags])).toMatchObject({ exitCode: 0 });

      const { exitCode, stderr } = await machine.exec(host, HOSTS[host].args, {
        cwd: project.path,
        env: project.env,
        input: 'Write the answer',
      });
      expect(exitCode, stderr).toBe(0);
      expect(model.requests[0].text).toContain('one story at a time');
      expect(model.requests[0].text).toContain('handrail story activate task');
      expect(news(model, 1)).toContain('no story is active');
      expect(news(model, 2)).toContain('task: building');
      expect(news(model, 3)).toContain('other.txt is outside the file list');
      expect([existsSync(join(project.path, 'other.txt')), project.read('answer.txt')]).toEqual([false, 'right\n']);
      expect(news(model, 5)).toContain('only a person runs');
      expect(news(model, 6)).toContain('for people only');
      expect(news(model, 7)).toContain('have not passed');
      expect(news(model, 8)).toContain('task: merge-ready');
      expect(await project.status()).toMatchObject({ status: 'merge-ready', mode: 'chat' });
    });
  },
);

test.each(['claude', 'codex'])(
  "the real %s's own permissions deny a person's command, even with the guards off",
  async (host) => {
    const project = await createProject(machine);
    const model = await startModel([
      { shell: 'handrail ship task' },
      { shell: 'handrail story answer yes' },
      { say: 'Done.' },
    ]);
    writeFiles(installAgents(project, host), { handrail: '#!/bin/sh\ntouch ran\n' });
    signIn[host](project, model);
    HOSTS[host].trust(project);
    await project.run(['hosts', 'install', host]);
    await machine.exec(host, HOSTS[host].args, {
      cwd: project.path,
      env: { ...project.env, HANDRAIL_GUARD: 'off' },
      input: 'Ship it',
    });
    for (const turn of [1, 2]) expect(news(model, turn)).toMatch(/has been denied|Only a person runs this/);
    expect(existsSync(join(project.path, 'ran'))).toBe(false);
  },
);

test("the plugin, run by the real amp, refuses an edit outside the list and a person's command", async () => {
  const project = await chatting(machine);
  await project.run(['hosts', 'install', 'amp']);
  // `plugins exec` sends only events that take no reply, so this passes one on to the handlers that give one.
  const noting = `import { appendFileSync } from 'node:fs';
import plugin from './plugins/handrail.ts';
export default (amp) => {
  const handlers = {};
  plugin({ system: amp.system, helpers: amp.helpers, registerCommand: (...args) => amp.registerCommand(...args), on: (name, handle) => (handlers[name] = handle) });
  amp.on('session.start', async (event) => appendFileSync(process.env.SCRIPTS + '/' + event.id, JSON.stringify(await handlers[event.name](event))));
};`;
  project.write({ '.amp/noting.ts': noting });
  const amp = await pinnedAmp();
  const env = {
    ...project.env,
    HOME: machine.folder('home'),
    AMP_URL: (await startModel([])).url,
    AMP_SKIP_UPDATE_CHECK: '1',
  };
  const sending = async ([name, data], id) => {
    const args = [
      'plugins',
      'exec',
      '.amp/noting.ts',
      'session.start',
      '--data',
      JSON.stringify({ id, name, thread: { id: 'T-1' }, ...data }),
    ];
    await machine.exec(amp, args, { cwd: project.path, env });
    return project.noted(String(id)).join();
  };
  const creating = (name) => [
    'tool.call',
    { tool: 'create_file', input: { path: join(project.path, name), content: '' } },
  ];
  const events = [
    creating('other.txt'),
    creating('answer.txt'),
    ['tool.call', { tool: 'Bash', input: { cmd: 'handrail ship task' } }],
    ['agent.start', { message: 'Hello' }],
  ];
  expect(await Promise.all(events.map(sending))).toEqual([
    expect.stringMatching(/reject-and-continue.*outside the file list/),
    '{"action":"allow"}',
    expect.stringMatching(/reject-and-continue.*only a person/),
    expect.stringContaining('task: building'),
  ]);
});
