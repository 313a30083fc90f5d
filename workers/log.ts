import { format, inspect } from 'node:util';
import type { Logger, LogLevel } from '@temporalio/common';
import { DefaultLogger } from '@temporalio/worker';
import log4js from 'log4js';
import { changes } from '../activities/story/live-story.ts';
import { steps } from '../activities/story/step.ts';
import { messageOf } from '../model/errors.ts';
import { hasSecretName, redact, type Secret, secretsIn } from '../model/secrets.ts';
import { clip } from '../model/text.ts';
import { engineFiles, LOG_BYTES } from './engine-state.ts';

const OLD_FILES = 4;
const LONGEST_VALUE = 8000;

type Level = Lowercase<LogLevel>;
type Fields = Record<string, unknown>;

/** By value, since stories share most of theirs. */
const secrets = new Map<string, Secret>();
let lines: log4js.Logger | undefined;

export function keepOutOfLog(more: readonly Secret[]): void {
  for (const secret of more) secrets.set(secret[1], secret);
}

export const withoutSecrets = (text: string) => redact(text, [...secrets.values()]);

/** From here on, steps and `console.error` go to the worker's log, a line of JSON each. */
export function startLog({ isForeground }: { isForeground: boolean }): void {
  keepOutOfLog(secretsIn(process.env).filter(([name]) => hasSecretName(name) && !/_(?:PATH|SOCK)$/.test(name)));
  const layout = { type: 'messagePassThrough' };
  // The one rotating writer that is synchronous and does not fsync: a kill loses nothing, and a line costs microseconds.
  const file = { type: 'fileSync', filename: engineFiles.workerLog, maxLogSize: LOG_BYTES, backups: OLD_FILES, layout };
  lines = log4js
    .configure({
      appenders: { file, stderr: { type: 'stderr', layout } },
      categories: { default: { appenders: isForeground ? ['stderr', 'file'] : ['file'], level: 'all' } },
      disableClustering: true,
    })
    .getLogger();

  console.error = (...parts: unknown[]) => {
    const words = parts.map((part) => (part instanceof Error ? messageOf(part) : part));
    log('error', format('%s', ...words), { error: parts.find((part) => part instanceof Error) });
  };
  // These hold only names, so they are spared the search for secrets.
  steps.on('begins', (step) => write('info', 'Step begins.', step));
  steps.on('ends', (step) => write('info', 'Step ends.', step));
  changes.prependListener('saved', (story) => {
    try {
      keepOutOfLog(story.terms.secrets);
    } catch {
      // Terms are deleted as a story ends.
    }
  });
}

export function log(level: Level, message: string, fields: Fields = {}): void {
  const safe = (value: unknown) =>
    ['number', 'boolean', 'undefined'].includes(typeof value)
      ? value
      : clip(withoutSecrets(typeof value === 'string' ? value : inspect(value)), LONGEST_VALUE);
  write(level, safe(message), Object.fromEntries(Object.entries(fields).map(([name, value]) => [name, safe(value)])));
}

/** For Temporal's SDK and its native core. */
export const sdkLogger: Logger = new DefaultLogger('WARN', ({ level, message, meta }) => {
  // A task's token is enough to forge its result.
  const { taskToken: _, spanContexts: __, ...fields } = meta ?? {};
  log(level.toLowerCase() as Level, message, fields);
});

function write(level: Level, message: unknown, fields: object): void {
  const head = { time: new Date().toISOString(), level, message };
  try {
    lines?.info(JSON.stringify({ ...head, ...fields, ...head }));
  } catch {
    // A full disk costs this line, and no story.
  }
}
