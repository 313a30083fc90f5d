import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { Server } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import * as z from 'zod';
import { thisBuild } from '../../model/build-info.ts';
import { HandrailError } from '../../model/errors.ts';
import { PROTOCOL } from '../../model/prompts/chat.ts';
import { callTool } from '../mcp/call.ts';
import { TOOLS } from '../mcp/tools.ts';

export default async function mcp({ host, cwd, wait }: { host?: string; cwd?: string; wait: string }): Promise<never> {
  const patienceMs = Number(wait) * 1000;
  if (!(patienceMs > 0 && patienceMs < 2 ** 31))
    throw new HandrailError('input', '--wait is a number of seconds.', 'Run: handrail mcp --wait 50');
  // Cursor does not always fill its variable in, and then it has started the server in the project.
  if (cwd && !cwd.includes('${')) {
    if (!existsSync(cwd))
      throw new HandrailError('input', `${cwd} does not exist.`, 'Give --cwd the folder of a checkout.');
    process.chdir(cwd);
  }
  const tools = Object.entries(TOOLS).map(([name, { description, input, manner }]) => {
    const { $schema: _, ...schema } = z.toJSONSchema(input, { io: 'input' });
    return {
      name,
      description,
      inputSchema: schema as { type: 'object' },
      annotations: { readOnlyHint: manner === 'reads', destructiveHint: false },
    };
  });

  serveStdio(() => {
    const server = new Server(
      { name: 'handrail', version: thisBuild.version },
      { capabilities: { tools: {} }, instructions: PROTOCOL },
    );
    server.setRequestHandler('tools/list', () => ({ tools }));
    server.setRequestHandler('tools/call', async ({ params }) => {
      const { text, isError } = await callTool(params.name, params.arguments, host, patienceMs);
      return { content: [{ type: 'text', text }], isError };
    });
    return server;
  });
  // A call that still follows a story would outlive the host. The story goes on without it.
  await once(process.stdin, 'end');
  process.exit();
}
