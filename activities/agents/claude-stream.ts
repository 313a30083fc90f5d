import * as z from 'zod';
import type { AgentEvent } from '../../model/agent.ts';
import { jsonOrUndefined } from '../../model/json.ts';
import { sumTokens, type Tokens } from '../../model/spend.ts';

const count = z.number().nonnegative().catch(0);
const toolInput = z.record(z.string(), z.unknown()).catch({});

const tokensFrom = (input: string, cacheWrite: string, cacheRead: string, output: string) =>
  z
    .object({ [input]: z.number().nonnegative(), [cacheWrite]: count, [cacheRead]: count, [output]: count })
    .transform((usage): Tokens => {
      const read = (name: string) => usage[name] ?? 0;
      return { input: read(input) + read(cacheWrite), cachedInput: read(cacheRead), output: read(output) };
    });

/** As Anthropic's API spells it, or as Cursor does. */
export const usageSchema = z.union([
  tokensFrom('input_tokens', 'cache_creation_input_tokens', 'cache_read_input_tokens', 'output_tokens'),
  tokensFrom('inputTokens', 'cacheWriteTokens', 'cacheReadTokens', 'outputTokens'),
]);
const modelUsage = tokensFrom('inputTokens', 'cacheCreationInputTokens', 'cacheReadInputTokens', 'outputTokens');

const block = z.object({ type: z.string(), text: z.string().catch(''), name: z.string().catch(''), input: toolInput });

const result = z.object({
  type: z.literal('result'),
  is_error: z.boolean().catch(false),
  result: z.string().catch(''),
  error: z.string().catch(''),
  errors: z.array(z.string()).catch([]),
  structured_output: z.unknown().optional(),
  total_cost_usd: z.number().nonnegative().optional().catch(undefined),
  usage: usageSchema.optional().catch(undefined),
  modelUsage: z.record(z.string(), modelUsage).catch({}),
  permission_denials: z
    .array(z.union([z.string(), z.object({ tool_name: z.string(), tool_input: toolInput })]))
    .catch([]),
});

const streamLine = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('system'),
    subtype: z.string(),
    session_id: z.string(),
    attempt: count,
    error_status: count,
  }),
  z.object({
    type: z.literal('rate_limit_event'),
    rate_limit_info: z.object({ status: z.literal('rejected'), resetsAt: z.number() }),
  }),
  z.object({ type: z.literal('assistant'), message: z.object({ content: z.array(block) }) }),
  result,
]);

/** Parses a line of Claude Code's `stream-json`, which Amp and Cursor follow too. */
export function parseClaudeStream(text: string): AgentEvent[] {
  const line = streamLine.safeParse(jsonOrUndefined(text)).data;
  if (!line) return [];
  if (line.type === 'system') return systemEvents(line);
  if (line.type === 'rate_limit_event') return [{ type: 'limit', resetsAt: line.rate_limit_info.resetsAt * 1000 }];
  if (line.type === 'result') return resultEvents(line);
  return line.message.content.flatMap(({ type, text, name, input }): AgentEvent[] => {
    if (type === 'tool_use') return [{ type: 'action', text: describeTool(name, input) }];
    return type === 'text' && text ? [{ type: 'text', text }] : [];
  });
}

export function describeTool(name: string, input: Record<string, unknown>): string {
  const subject = ['command', 'cmd', 'file_path', 'path', 'pattern', 'url', 'description'].map((key) => input[key]);
  return `${name} ${subject.find((value) => typeof value === 'string') ?? ''}`.trim();
}

function systemEvents(line: {
  subtype: string;
  session_id: string;
  attempt: number;
  error_status: number;
}): AgentEvent[] {
  if (line.subtype === 'init') return [{ type: 'conversation', id: line.session_id }];
  if (line.subtype !== 'api_retry') return [];
  // A first 401 may only call for a refresh. Left alone after a second, it would go on trying for three minutes.
  if (line.error_status === 401 && line.attempt > 1)
    return [{ type: 'hopeless', text: 'the service answered 401 Unauthorized' }];
  return [{ type: 'action', text: `Trying again after ${line.error_status || 'a network error'}` }];
}

function resultEvents(line: z.output<typeof result>): AgentEvent[] {
  const denials = line.permission_denials.map(
    (denial): AgentEvent => ({
      type: 'denial',
      text: typeof denial === 'string' ? denial : describeTool(denial.tool_name, denial.tool_input),
    }),
  );
  const reply = line.structured_output ? JSON.stringify(line.structured_output) : line.result;
  // `subtype` says "success" even when the service refused the request.
  const ending: AgentEvent = line.is_error
    ? { type: 'failure', text: line.result || line.error || line.errors.join('; ') || 'it reported an error' }
    : { type: 'reply', text: reply };
  const models = Object.values(line.modelUsage);
  const tokens = models.length > 0 ? sumTokens(models) : line.usage;
  return [...denials, { type: 'usage', tokens, costUsd: line.total_cost_usd }, ending];
}
