import { existsSync, lstatSync, readdirSync, readFileSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'smol-toml';
import * as z from 'zod';
import type { AgentEvent } from '../../model/agent.ts';
import type { Variables } from '../../model/environment.ts';
import { jsonOrUndefined } from '../../model/json.ts';
import { packageCaches } from '../../model/package-caches.ts';
import { readPart } from '../runner/run-folder.ts';
import { ifPresent } from '../state/files.ts';
import { type ProgramAdapter, probe } from './adapter.ts';

const count = z.number().nonnegative().catch(0);

const item = z.object({
  type: z.string(),
  text: z.string().catch(''),
  command: z.string().catch(''),
  status: z.string().catch(''),
  changes: z.array(z.object({ path: z.string() })).catch([]),
});

const streamLine = z.discriminatedUnion('type', [
  z.object({ type: z.literal('thread.started'), thread_id: z.string() }),
  z.object({ type: z.enum(['item.started', 'item.completed']), item }),
  z.object({ type: z.literal('error'), message: z.string() }),
  z.object({ type: z.literal('turn.failed'), error: z.object({ message: z.string() }) }),
  z.object({
    type: z.literal('turn.completed'),
    usage: z.object({ input_tokens: count, cached_input_tokens: count, output_tokens: count }),
  }),
]);

const settings = z.object({
  model_provider: z.string().catch('openai'),
  model_providers: z
    .record(z.string(), z.object({ env_key: z.string().optional(), requires_openai_auth: z.boolean().optional() }))
    .catch({}),
});

export const codex: ProgramAdapter = {
  programs: ['codex'],
  install: 'npm install -g @openai/codex',
  signIn: 'codex login',

  state: (variables) => [
    {
      folder: codexHome(variables),
      settings: '[^/]*\\.(toml|md)|hooks\\.json|hooks|rules|skills|prompts|plugins|packages|bin',
      signIn: ['auth.json'],
    },
  ],

  ownVariables: (variables) => [
    'CODEX_HOME',
    'CODEX_API_KEY',
    'OPENAI_BASE_URL',
    ownProvider(variables)?.env_key ?? '',
  ],

  async billing(program, env) {
    // `login status` knows nothing of a key in the environment, or of another provider.
    const provider = ownProvider(env);
    if (provider) return !provider.env_key || env[provider.env_key] ? 'key' : undefined;
    if (env.CODEX_API_KEY) return 'key';
    const { exitCode, stderr } = await probe(program, ['login', 'status'], env);
    if (exitCode !== 0) return undefined;
    return /ChatGPT/.test(stderr) ? 'subscription' : 'key';
  },

  command: ({ agent, readOnly, resume, schema, folder, cwd, env, isContained }) => ({
    args: [
      // A resumed run forgets its sandbox and model, and takes the sandbox only before `resume`.
      // Inside Handrail's it needs none, and on macOS one could not start.
      ...['exec', '--sandbox', isContained ? 'danger-full-access' : readOnly ? 'read-only' : 'workspace-write'],
      // Nobody is there to approve a command, so the sandbox alone decides.
      ...['--config', 'approval_policy="never"'],
      ...(readOnly ? distrusting(cwd) : isContained ? [] : forBuilding(env)),
      // A login shell would replace PATH, and it would wait for an unreachable service for ever.
      ...['--config', 'allow_login_shell=false', '--config', 'features.unbounded_connection_retries=false'],
      ...(resume ? ['resume'] : []),
      '--json',
      ...(agent.model ? ['--model', agent.model] : []),
      ...(schema ? ['--output-schema', join(folder, 'schema.json')] : []),
      ...(resume ? [resume] : []),
      '-',
    ],
    files: schema && { 'schema.json': JSON.stringify(schema) },
  }),

  reportsTotals: true,

  parseLine(text) {
    const line = streamLine.safeParse(jsonOrUndefined(text)).data;
    if (!line) return [];
    switch (line.type) {
      case 'thread.started':
        return [{ type: 'conversation', id: line.thread_id }];
      case 'error':
        // These are retries and warnings. Only `turn.failed` is a failure.
        return [{ type: 'action', text: line.message }];
      case 'turn.failed':
        return [{ type: 'failure', text: line.error.message }];
      case 'turn.completed': {
        const { input_tokens, cached_input_tokens: cachedInput, output_tokens: output } = line.usage;
        return [{ type: 'usage', tokens: { input: Math.max(0, input_tokens - cachedInput), cachedInput, output } }];
      }
      default:
        return itemEvents(line.item, line.type === 'item.completed');
    }
  },

  /** The stream names no model, but Codex's own record of the conversation does. */
  modelUsed(stateFolder, conversation) {
    const sessions = join(stateFolder, 'sessions');
    const names = ifPresent(() => readdirSync(sessions, { recursive: true, encoding: 'utf8' })) ?? [];
    const file = names.find(
      (name) => name.endsWith(`${conversation}.jsonl`) && lstatSync(join(sessions, name)).isFile(),
    );
    const start = file && readPart(join(sessions, file), 0, 1024 * 1024).toString();
    const context = /"type":"turn_context".*/.exec(start ?? '')?.[0];
    return /"model":"([^"]+)"/.exec(context ?? '')?.[1];
  },
};

/** A worktree inherits the user's trust in their checkout, and with it the commit's own .codex/ could run commands. */
function distrusting(cwd: string): string[] {
  return ['--config', `projects={${JSON.stringify(realpathSync(cwd))}={trust_level="untrusted"}}`];
}

/** Without these, a builder can neither add a dependency nor run a test that listens on a port. */
function forBuilding(env: Variables): string[] {
  const caches = Object.values(packageCaches(env))
    .flat()
    .filter((path) => existsSync(path));
  return ['--config', 'sandbox_workspace_write.network_access=true', ...caches.flatMap((path) => ['--add-dir', path])];
}

function itemEvents({ type, text, command, status, changes }: z.output<typeof item>, isDone: boolean): AgentEvent[] {
  if (type === 'command_execution' && !isDone) return [{ type: 'action', text: `Shell ${command}` }];
  if (!isDone) return [];
  if (status === 'declined') return [{ type: 'denial', text: command || type }];
  if (type === 'file_change') return [{ type: 'action', text: `Edit ${changes.map(({ path }) => path).join(', ')}` }];
  return type === 'agent_message'
    ? [
        { type: 'text', text },
        { type: 'reply', text },
      ]
    : [];
}

function codexHome(variables: Variables): string {
  return variables.CODEX_HOME || join(variables.HOME ?? '', '.codex');
}

/** The provider that the user's Codex config selects, where it has a sign-in of its own. */
function ownProvider(variables: Variables) {
  try {
    const config = settings.parse(parse(readFileSync(join(codexHome(variables), 'config.toml'), 'utf8')));
    const provider = config.model_providers[config.model_provider];
    return provider?.requires_openai_auth ? undefined : provider;
  } catch {
    // Codex reports its own broken config better than Handrail could.
    return undefined;
  }
}
