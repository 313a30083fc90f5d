import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { writeFiles } from '../support/machine.js';
import { cli } from '../support/temporal.js';
import { besideNode, succeeded } from './measure.js';
import { createRepository, storyIds } from './repository.js';

const QUICK_SAMPLES = 101;

/** Times the hooks and the MCP tools, with `stories` Ready and one active. */
export async function timeHosts(machine, { stories, files }) {
  const ids = storyIds(stories, 'ready');
  const cwd = await createRepository(machine, ids, files);
  const run = async (args, input) => succeeded(await machine.run(args, { cwd, input: JSON.stringify(input ?? {}) }));
  const text =
    '# Work in a chat\n\n## Acceptance criteria\n- `src/0/0.js` is changed\n\n## Files\n- src/0/**\n- docs/*.md\n';
  writeFiles(cwd, { '.handrail/stories/chat.md': text });
  await run(['story', 'ready', 'chat', ...ids]);

  const times = {};
  const time = async (name, work, samples) => {
    times[name] = await besideNode(machine, work, samples);
  };
  const guard = (name, payload) => () => run(['guard', name], payload);
  await time('guard session, none active', guard('session'));
  await time('guard prompt, none active', guard('prompt'));
  await run(['story', 'activate', 'chat']);
  await run(['hosts', 'install', 'claude']);
  let edits = 0;
  const edit = () => writeFiles(cwd, { 'src/0/0.js': `export default ${++edits};\n` });
  edit();
  await run(['story', 'check']);
  await time(
    'guard edit',
    guard('edit', { tool_name: 'Edit', tool_input: { file_path: `${cwd}/src/0/0.js` }, cwd }),
    QUICK_SAMPLES,
  );
  for (const name of ['session', 'prompt', 'stop']) await time(`guard ${name}`, guard(name, { prompt: 'Go on' }));
  await time('guard diff --staged', () => run(['guard', 'diff', '--staged']));

  await time('guard push, refusing', () => machine.run(['guard', 'push'], { cwd, input: '' }));

  const connect = async () => {
    const client = new Client({ name: 'bench', version: '1' });
    await client.connect(
      new StdioClientTransport({ command: process.execPath, args: [cli, 'mcp'], cwd, env: machine.env }),
    );
    return client;
  };
  await time('mcp, from start to exit', async () => (await connect()).close());
  const client = await connect();
  const call = async (name, input) => {
    const { isError, content } = await client.callTool({ name, arguments: input });
    if (isError) throw new Error(content[0].text);
  };
  const inputs = {
    brief: {},
    next_up: {},
    get_story: { story: 'chat' },
    status: {},
    inbox: {},
    task_done: { step: 1 },
    wiki_inject: {},
  };
  for (const [name, input] of Object.entries(inputs)) await time(`mcp ${name}`, () => call(name, input));
  let made = 0;
  let asked = 0;
  await time('mcp propose', () => call('propose', { title: `Idea ${++made}` }));
  await time('mcp wiki_capture', () => call('wiki_capture', { topic: `topic ${++made}`, lesson: 'A lesson.' }));
  await time('mcp ask, then answer', async () => {
    await call('ask', { questions: [`Why ${++made}?`] });
    await call('answer', { answers: [{ number: ++asked, text: 'Because.' }] });
  });
  await time('mcp activate', () => call('activate', { story: 'chat' }));
  for (const name of ['check', 'advance'])
    await time(`mcp ${name}`, () => {
      edit();
      return call(name, {});
    });
  await time('mcp build', () => call('build', { story: ids[0] }));
  await client.close();
  return times;
}
