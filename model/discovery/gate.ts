import type { GateEntry } from '../agentenv/spec.ts';
import { redact } from '../secrets.ts';
import { oneLine, shellWord } from '../text.ts';
import { at, listAt, textAt, textsAt } from './sources.ts';
import { type CiJob, variablesOf } from './workflows.ts';

/** These prepare a runner or keep its files, and judge nothing. */
const HOUSEKEEPING =
  /\/(?:checkout|cache(?:\/\w+)?|upload-artifact|setup-[\w-]+|action-setup|rust-toolchain|rust-cache|mise-action|install-poetry|harden-runner)@/;
/** A line that only installs the project's packages, or the start of one that goes on to more. */
const INSTALLS =
  /^(?:npm (?:ci|i|install)|(?:pnpm|bun) (?:i|install)|yarn(?: install)?|uv sync|(?:poetry|bundle) install|go mod download|corepack enable)(?: +--?[\w=,-]+)*(?: *&& *|\n|$)/gm;

const HARMLESS =
  /^(?:CI|NODE_OPTIONS|PYTHONUNBUFFERED)$|^(?:CARGO|UV|PIP)_|COLOR|BACKTRACE|TELEMETRY|_(?:VERSION|DOWNLOAD)$/;

const REACHES_OUT = 'it may reach another system';
const OVERWRITES = 'it may overwrite your files';
const CHANGES_DATA = 'it may change a database';
/** Such a step may point the later ones at a scratch database. Without it they would find the developer's own. */
const PREPARES = [REACHES_OUT, OVERWRITES, CHANGES_DATA];

// A runner is thrown away afterwards, and a laptop is not. So whatever may reach beyond the checkout stays in CI.
const STAYS_IN_CI: [pattern: RegExp, reason: string][] = [
  [/\$\{\{|\$\{?(?:GITHUB|RUNNER)_/, 'it uses values that only GitHub has'],
  [
    /\b(?:sudo|apt(?:-get)?|brew|choco|rustup|corepack|systemctl|(?<!mvnw? .{0,500})install|(?:npm|pnpm|yarn|bun) (?:i|ci|add|update|upgrade|global|link|config)|uv (?:pip|venv)|poetry (?:config|self))\b|\|\s*(?:ba)?sh\b|~\/|\$\{?HOME\b|\brm +(?:-\S+ +)*["']?\//,
    'it installs something or changes the machine',
  ],
  [
    /\b(?:publish|deploy|upload|gh|aws|gcloud|az|kubectl|helm|ssh|scp|vercel|netlify|wrangler|flyctl|(?:semantic-|go)release|terraform apply|docker[ -]\w+)\b|(?<!-)\brelease\b(?![/-])/,
    REACHES_OUT,
  ],
  [
    /\bgit +(?:-\S+ +)*(?:add|am|apply|branch|checkout|clean|commit|config|merge|pull|push|rebase|reset|restore|rm|stash|switch|tag)\b|\b(?:cp|mv|rm|sed -i|tee)\b|(?<![\d&=-])>>? *(?!\/dev\/|&)[\w.$"']/,
    OVERWRITES,
  ],
  [
    /--(?:write|fix|update)|\bgofmt .{0,500}-w|\bgo (?:mod tidy|generate)|(?<![=/-])\b(?:fmt|format|black|isort|fix)\b(?!.{0,500}(?:check|--diff))/,
    OVERWRITES,
  ],
  [
    /\b(?:db:\w+|migrate|migration\w*|alembic|createdb|dropdb|psql|mysql|redis-cli|db (?:push|reset|seed))\b/,
    CHANGES_DATA,
  ],
];

/** What of a pull-request job can run on a developer's machine, and what cannot. */
export function gateEntryOf({ name, job, workflow }: CiJob): GateEntry {
  const whole = reasonForJob(job, workflow);
  if (whole) return { job: name, ci_only: whole };

  const setting = (step: unknown, key: string) =>
    textAt(step, key) ?? textAt(job, 'defaults', 'run', key) ?? textAt(workflow, 'defaults', 'run', key);
  const run: string[] = [];
  const skipped: string[] = [];
  let isPrepared = true;
  for (const step of listAt(job, 'steps')) {
    const action = textAt(step, 'uses');
    const script = textAt(step, 'run')?.replace(INSTALLS, '').trim() ?? '';
    if (action ? HOUSEKEEPING.test(action) : !script) continue;
    const folder = setting(step, 'working-directory');
    const command = folder ? inFolder(folder, script) : script;
    const own = action ? 'it is an action' : reasonForStep(step, command, setting(step, 'shell'));
    const reason = own ?? (isPrepared ? undefined : 'it follows a step that stays in CI');
    isPrepared &&= !STAYS_IN_CI.some(([pattern, why]) => PREPARES.includes(why) && pattern.test(command));
    const label = oneLine(textAt(step, 'name') ?? action?.replace(/@.*/, '') ?? redact(script), 60);
    if (reason) skipped.push(`${label}: ${reason}`);
    else run.push(command);
  }
  if (run.length === 0) return { job: name, ci_only: skipped.join('; ') || 'it has no command that judges anything' };
  if (at(job, 'strategy', 'matrix')) skipped.push("the matrix: it runs once, with this machine's versions");
  return { job: name, run, ...(skipped.length > 0 && { skipped }) };
}

/** In the words of a project's own check, so that the two run once. */
function inFolder(folder: string, script: string): string {
  const path = shellWord(folder.replace(/^\.\/(?=.)|\/$/g, ''));
  return /[\n#;|&]/.test(script) ? `cd ${path}\n${script}` : `(cd ${path} && ${script})`;
}

/** A value is never copied, and without one such as DRY_RUN a command may do what CI's does not. */
const telling = (variables: readonly string[]) => variables.filter((name) => !HARMLESS.test(name)).join(', ');

function reasonForJob(job: unknown, workflow: unknown): string | undefined {
  if (at(job, 'uses')) return 'it calls another workflow';
  if (at(job, 'services')) return "it needs CI's own services";
  if (textAt(job, 'continue-on-error') === 'true') return 'its failure does not count';
  if (at(job, 'environment')) return 'it deploys to an environment';
  if (/windows|macos/i.test(textsAt(job, 'runs-on').join())) return 'it runs on another system';
  if (/\bsecrets\.(?!GITHUB_TOKEN)/.test(JSON.stringify([at(job, 'env'), at(workflow, 'env')])))
    return 'it needs secrets';
  const variables = telling(variablesOf(workflow, job));
  if (variables) return `it needs values for ${variables}`;
  const types = ['pull_request', 'pull_request_target'].flatMap((event) => listAt(workflow, 'on', event, 'types'));
  if (types.length > 0 && !types.includes('synchronize')) return 'it does not run when a pull request gets a commit';
  const condition = textAt(job, 'if') ?? '';
  const isForOtherEvents =
    /github\.ref\w* *==|github\.event_name *(?:== *'(?!pull_request)|!= *'pull_request)|\.merged\b/.test(condition);
  return isForOtherEvents && !condition.includes('||') ? 'its condition is for other events' : undefined;
}

function reasonForStep(step: unknown, command: string, shell = 'bash'): string | undefined {
  if (!/^$|^(?:\$\{\{)? *(?:always\(\)|success\(\)|! *cancelled\(\)) *(?:\}\})?$/.test(textAt(step, 'if') ?? ''))
    return 'it has a condition';
  if (textAt(step, 'continue-on-error') === 'true') return 'its failure does not count';
  if (!/^(?:ba)?sh\b/.test(shell)) return 'it is not for bash';
  if (/\b(?:secrets\.|github\.token)/.test(JSON.stringify(at(step, 'env') ?? '')) || redact(command) !== command)
    return 'it needs secrets';
  const variables = telling(variablesOf(step));
  return (
    STAYS_IN_CI.find(([pattern]) => pattern.test(command))?.[1] ??
    (variables ? `it needs values for ${variables}` : undefined)
  );
}
