import { writeFileSync } from 'node:fs';
import { CommanderError } from 'commander';
import { EXIT, errorCode } from '../model/errors.ts';
import type { Output } from '../model/loops/run.ts';
import { redact } from '../model/secrets.ts';
import { type Result, say } from './output.ts';
import { createProgram } from './program.ts';
import { fitted } from './views/fitted.ts';

let wantsJson = process.argv.includes('--json');

/** A loop's command gives all of its result to the worker. */
function forLoop({ json, text, items, isTold }: Result, isError: boolean): Output {
  const members = Array.isArray(json) ? json.map((member) => JSON.stringify(member).slice(0, 200)) : ['result'];
  return { json, text, items: items ?? members, isError: isError || undefined, isTold };
}

function print(result: Result, isError = false): void {
  const shown = () => (result.isVerbatim ? result.text : fitted(result.text, process.stdout));
  const output = wantsJson ? (result.serialised?.() ?? JSON.stringify(result.json)) : shown();
  const forWorker = process.env.HANDRAIL_LOOP_RESULT;
  if (forWorker) writeFileSync(forWorker, JSON.stringify(forLoop(result, isError)), { mode: 0o600 });
  process.exitCode = result.exit ?? EXIT.done;
  if (output) for (const part of [output, '\n']) process.stdout.write(part);
}

async function fail(error: unknown): Promise<void> {
  // Commander has printed help or the version.
  if (error instanceof CommanderError) return;
  const known = (await import('./known-error.ts')).asKnownError(error);
  const message = known?.message ?? `Handrail has a bug: ${error instanceof Error ? error.stack : error}`;
  const next = known?.next ?? 'Please report it, with this text.';
  say(`${message}\n${next}`.trimEnd());
  print({ json: { error: redact(message), next }, text: '', exit: EXIT[known?.kind ?? 'bug'] }, true);
}

for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (error) => {
    if (errorCode(error) !== 'EPIPE') throw error;
    process.exit();
  });
}

void createProgram((result, options) => {
  wantsJson = options.json === true;
  print(result);
})
  .parseAsync()
  .catch(fail);
