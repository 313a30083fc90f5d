import { writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { EXIT, HandrailError } from '../../model/errors.ts';
import { Held } from '../../model/hold.ts';
import { jsonOrUndefined } from '../../model/json.ts';
import { needsGitHub } from '../../model/loops/names.ts';
import { isWanted, type LoopTerms, type Output, type Result } from '../../model/loops/run.ts';
import { redact } from '../../model/secrets.ts';
import { oneLine } from '../../model/text.ts';
import { LOOPS_CLAIM, rivalFor } from '../git/claims.ts';
import { remoteOf } from '../git/remote.ts';
import { requireStorage } from '../git/storage.ts';
import { budgetFor } from '../limits/budget.ts';
import { requireNotHalted } from '../limits/halt.ts';
import { type Job, runFolder } from '../runner/job.ts';
import { handrailScript } from '../runner/own-program.ts';
import { hasStarted, run as runProgram } from '../runner/run.ts';
import { failureOf, logTail, runFiles } from '../runner/run-folder.ts';
import { makeFolder, readUntrusted } from '../state/files.ts';
import { listRuns } from './state.ts';
import { loopStep, type Turn } from './step.ts';

const MAX_OUTPUT_BYTES = 32 * 1024 * 1024;
const TIMEOUT_MS = 12 * 3600_000;

const skipped = (reason: string): Result => ({ outcome: 'skipped', exit: EXIT.done, reason });
const nothing = (reason: string): Result => ({ outcome: 'nothing', exit: EXIT.done, reason });

// Not its stdout, since redacting that as it is written could break the JSON.
const resultFile = ({ folder }: Job) => join(folder, 'private', 'result.json');

export function outputOfCommand(job: Job): Output | undefined {
  return jsonOrUndefined(readUntrusted(resultFile(job), MAX_OUTPUT_BYTES) ?? '') as Output | undefined;
}

/** The guard, and then the loop's command, with no model. */
export const runCommand = loopStep('runCommand', async (turn) => {
  const { ref, applied, run, job } = turn;
  const { loop, terms, repository } = applied;
  const folder = runFolder(job.folder, 'command');
  if (run.event?.look === 'mended') return nothing('Its events can be read again.');
  if (run.event?.look === 'failed')
    throw new HandrailError(
      'outside',
      `Its events cannot be read. ${run.event.summary}`,
      'Then run: handrail loops apply',
    );
  const refusal = !hasStarted(folder) && (await guard(turn));
  if (refusal) return refusal;

  const last = listRuns(ref).findLast(({ items, result }) => items && result);
  const only = run.event?.issue && loop.command[0] === 'triage' ? [`${run.event.issue}`] : [];
  const prepare = async () => {
    writeFileSync(runFiles(folder).prompt, '');
    const argv = [process.execPath, handrailScript(), ...loop.command, ...only];
    makeFolder(dirname(resultFile(job)));
    const env = {
      ...terms.commandEnv,
      HANDRAIL_LOOP_RESULT: resultFile(job),
      HANDRAIL_LOOP_LAST: last?.startedAt ?? '',
    };
    return {
      folder,
      argv,
      cwd: repository.root,
      env,
      kind: 'agent',
      secrets: terms.secrets,
      timeoutMs: TIMEOUT_MS,
      idleTimeoutMs: TIMEOUT_MS,
    } as const;
  };
  const exit = await runProgram(folder, { signal: job.signal, prepare });
  const output = outputOfCommand(job);
  const code = exit.end === 'exit' ? exit.code : EXIT.outside;
  if (!output || output.isError) {
    const reason = `handrail ${loop.command.join(' ')} failed (${failureOf(exit) ?? 'it gave no result'}): ${oneLine(logTail(runFiles(folder).stderr, 4), 500)}`;
    return { outcome: 'failed', exit: code || EXIT.bug, reason };
  }

  if (output.isTold) return { outcome: 'done', exit: code, reason: oneLine(redact(output.text, terms.secrets)) };
  run.items = output.items.slice(0, 200).map((item) => oneLine(redact(item, terms.secrets)));
  if (run.items.length === 0) return nothing(`It listed nothing. ${oneLine(redact(output.text, terms.secrets))}`);
  // A person has been told of these, and would soon stop reading a page that came each night.
  if (
    code === EXIT.check &&
    last?.result?.outcome !== 'failed' &&
    run.items.every((item) => last?.items?.includes(item))
  )
    return nothing('No failure is new.');
  if (loop.agent) return 'consultAgent';
  run.actions = [{ type: 'report', text: output.text }];
  return 'carryOut';
});

/** The halt and the budget. */
export function requireLeaveToRun(terms: LoopTerms): void {
  requireNotHalted();
  const budget = budgetFor({ terms, billedUsd: 0 }, terms.agent ?? { billing: 'key' });
  if ('kind' in budget) throw new Held(budget);
}

async function guard({ applied, run }: Turn): Promise<Result | undefined> {
  const { loop, terms, repository } = applied;
  if (!isWanted(applied, run)) return skipped('It was paused or disabled before its turn came.');
  requireLeaveToRun(terms);
  requireStorage(repository);
  if (!terms.github)
    return needsGitHub(loop) ? skipped('It needs GitHub, and this repository does not publish there.') : undefined;
  // A laptop that has just woken may be offline, and a loop that needs no network should still run.
  const rival = await rivalFor(
    remoteOf(repository, terms.github.remote, terms.github, terms.gitEnv),
    LOOPS_CLAIM,
    repository.key,
  ).catch((error: unknown) => {
    if (!(error instanceof HandrailError) || needsGitHub(loop)) throw error;
  });
  return rival ? skipped(`${rival} has taken the loops over.`) : undefined;
}
