import ms from 'ms';
import * as z from 'zod';
import { BUILT_IN_AGENTS, isBuiltIn } from './agent.ts';
import { EFFORTS, USUAL_TABLE } from './auto.ts';
import { isTimeZone } from './day.ts';
import { list, named, text, variableName, variableNames } from './settings.ts';

const LONGEST_WAIT = ms('20d');
const DURATION = 'must be a time with its unit, from "1ms" to "20d", such as "90s" or "1h30m"';
const duration = z
  .string(DURATION)
  .regex(/^(?:\d[\d.]{0,12} ?[A-Za-z]{1,12} ?){1,4}$/, DURATION)
  .transform((text) =>
    text.split(/(?<=[a-z]) ?(?=\d)/i).reduce((sum, part) => sum + ms(part.trim() as ms.StringValue), 0),
  )
  .refine((time) => time >= 1 && time <= LONGEST_WAIT, DURATION);

const wholeNumber = (least: number, most: number) => {
  const rule = `must be a whole number from ${least} to ${most}, without quotes`;
  return z.int(rule).min(least, rule).max(most, rule);
};

const pathInRepository = text('.env.test').refine(
  (path) => !path.startsWith('/') && !path.split('/').some((part) => part === '..' || part === '.git'),
  'must hold paths inside the repository',
);

const dollars = z.number('must be dollars for a million tokens, such as 2.5').nonnegative();

const BUDGET = 'must be a number of dollars, such as 60';
const budget = z.number(BUDGET).nonnegative(BUDGET);

const agentSettings = z.strictObject({
  command: list(z.string(), '["sh", "scripts/agent.sh"]').min(1, 'must name a program').optional(),
  env: variableNames,
  model: text('sonnet').optional(),
  price: z.strictObject({ input: dollars, cached_input: dollars, output: dollars }).optional(),
});

export const configShape = z.strictObject({
  base: text('main').optional(),
  publish: z.enum(['local', 'github'], 'must be "local" or "github"').default('local'),
  github: z
    .strictObject({
      remote: text('origin')
        .regex(/^\w[\w.-]*$/, 'must name a git remote, such as "origin"')
        .default('origin'),
      ci: z.boolean('must be true or false, without quotes').default(true),
      ci_start_timeout: duration.prefault('3m'),
      ci_timeout: duration.prefault('2h'),
      poll_interval: duration.prefault('8s'),
    })
    .prefault({}),
  checks: named(text('npm test')).default({}),
  worktree: z
    .strictObject({
      setup: z.string('must be a command in quotes, such as "npm ci"').trim().optional(),
      copy: list(pathInRepository, '[".env.test"]').default([]),
      env: variableNames,
      parallel_checks: z.boolean('must be true or false, without quotes').default(true),
      check_timeout: duration.optional(),
      check_idle_timeout: duration.optional(),
      commit_timeout: duration.prefault('60s'),
    })
    .prefault({}),
  agents: z
    .strictObject({
      builder: text('claude').default('claude'),
      reviewer: text('auto').default('auto'),
      parallel: wholeNumber(1, 1000).default(4),
      timeout: duration.prefault('60m'),
      idle_timeout: duration.prefault('10m'),
      retry_delay: duration.prefault('30s'),
    })
    .prefault({}),
  agent: named(agentSettings).default({}),
  models: z
    .strictObject({
      lead: text('opus').optional(),
      sublead: text('sonnet').optional(),
      worker: text('sonnet').optional(),
      fix: text('sonnet').optional(),
      hands: text('haiku').optional(),
      escalation: list(text('sonnet'), '["haiku", "sonnet", "opus"]').optional(),
    })
    .prefault({}),
  cloud: z
    .strictObject({
      codex_env: text('env_123').optional(),
      amp_project: text('owner/repo').optional(),
      timeout: duration.prefault('2h'),
      poll_interval: duration.prefault('30s'),
    })
    .prefault({}),
  auto: named(
    z.strictObject(
      {
        cost: z.number('is needed, and must be a number, such as 2').nonnegative('must not be negative'),
        up_to: text('M')
          .toUpperCase()
          .pipe(z.enum(EFFORTS, `must be one of ${EFFORTS.map((effort) => `"${effort}"`).join(', ')}`))
          .default('XL'),
      },
      'must be an agent with its cost, such as codex = { cost = 1, up_to = "M" }',
    ),
  ).default(USUAL_TABLE),
  gated: z
    .strictObject({ decisions: pathInRepository.optional(), gate_timeout: duration.prefault('24h') })
    .prefault({}),
  next: z
    .strictObject({ max_chains: wholeNumber(1, 100).default(5), max_idle_rounds: wholeNumber(1, 10).default(2) })
    .prefault({}),
  loops: z.strictObject({ poll_interval: duration.prefault('1m') }).prefault({}),
  tests: z
    .strictObject({
      paths: list(pathInRepository, '["checks/**"]').default([]),
      allow: list(pathInRepository, '["cli.js"]').default([]),
      results: list(pathInRepository, '["reports/*.xml"]').default([]),
      canary: z.boolean('must be true or false, without quotes').default(true),
    })
    .prefault({}),
  review: z.strictObject({ max_cycles: wholeNumber(0, 10).default(2) }).prefault({}),
  sandbox: z
    .strictObject({
      mode: z.enum(['on', 'off'], 'must be "on" or "off"').default('on'),
      writable: list(text('~/.cache/tool'), '["~/.cache/tool"]').default([]),
      hidden: list(text('~/private'), '["~/private"]').default([]),
    })
    .prefault({}),
  secrets: z.strictObject({ allow: list(text('test/fixtures/**'), '["test/fixtures/**"]').default([]) }).prefault({}),
  budget: z
    .strictObject({
      per_story_usd: budget.default(60),
      per_day_usd: budget.default(100),
      runs_per_day: wholeNumber(0, 1_000_000).default(200),
    })
    .prefault({}),
  time: z
    .strictObject({
      tz: text('Europe/London').refine(isTimeZone, 'must name a time zone, such as "Europe/London"').optional(),
    })
    .prefault({}),
  notify: z
    .strictObject({
      desktop: z.boolean('must be true or false, without quotes').default(false),
      webhook: z.url({ protocol: /^https?$/, error: 'must be an http or https address' }).optional(),
      webhook_env: variableName.optional(),
      format: z.enum(['slack', 'discord', 'ntfy', 'json'], 'must be "slack", "discord", "ntfy" or "json"').optional(),
      command: z
        .union([text('./page.sh'), list(z.string(), '["./page.sh"]').min(1)], 'must be a command in quotes')
        .optional(),
    })
    .prefault({}),
});

export type Config = z.output<typeof configShape>;
export type AgentSettings = z.output<typeof agentSettings>;

export const configSchema = configShape.superRefine((config, context) => {
  const refuse = (path: string[], message: string) => context.addIssue({ code: 'custom', path, message });
  for (const [name, settings] of Object.entries(config.agent)) {
    if (name === 'auto' || name === 'none') refuse(['agent', name], 'needs another name');
    if (!settings.command && !isBuiltIn(name)) refuse(['agent', name], 'needs a command = ["program", "argument"]');
  }
  const names = agentNames(config);
  if (!names.includes(config.agents.builder)) refuse(['agents', 'builder'], `must be one of ${names.join(', ')}`);
  for (const name of Object.keys(config.auto))
    if (!names.includes(name)) refuse(['auto', name], `must name one of ${names.join(', ')}`);
  const reviewers = ['auto', 'none', ...names];
  if (!reviewers.includes(config.agents.reviewer)) {
    refuse(['agents', 'reviewer'], `must be one of ${reviewers.join(', ')}`);
  }
});

export function agentNames(config: Config): string[] {
  return [...new Set([...BUILT_IN_AGENTS, ...Object.keys(config.agent)])];
}

/** The names of the variables that the config passes through. */
export function passedVariables(config: Config | undefined): string[] {
  return config ? [config.worktree, ...Object.values(config.agent)].flatMap(({ env }) => env) : [];
}
