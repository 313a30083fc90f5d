import { findRepository } from '../activities/git/repository.ts';
import { requireNotHalted } from '../activities/limits/halt.ts';
import { keep } from '../activities/next/state.ts';
import { loadProject } from '../activities/project/project.ts';
import { meansFrom } from '../activities/project/terms.ts';
import { SET_UP } from '../model/check.ts';
import { EXIT } from '../model/errors.ts';
import type { Repository } from '../model/record.ts';
import { describeDenied } from '../model/sandbox.ts';
import type { Means } from '../model/terms.ts';
import { bothEnds } from '../model/text.ts';
import { askWorker } from '../workers/request-client.ts';
import { say } from './output.ts';

/** Runs set-up and the checks on the base, as a story's would run, and gives a row of `doctor` for each. */
export async function trialRows() {
  const repository = await findRepository();
  const { config, base, baseCommit: commit } = await loadProject(repository);
  const rows = await rowsOfTrial({ repository, means: await meansFrom(repository, config, []), commit }, base, 5);
  keep(repository, 'trial', { commit, failed: rows.flatMap(({ name, ok }) => (ok ? [] : name)) });
  return rows;
}

/** `lines` are kept from each end of a failure's output. */
export async function rowsOfTrial(
  trial: { repository: Repository; means: Means; commit: string },
  subject: string,
  lines: number,
) {
  requireNotHalted();
  say(`Running set-up and the checks on ${subject}${trial.means.sandbox ? ', in the sandbox' : ''}…`);
  const runs = await askWorker('tryChecks', trial, say);
  return runs.map(({ name, failure, tail, denied, log }) => ({
    name: name === SET_UP ? 'set-up' : `check ${name}`,
    ok: failure === null,
    needed: true,
    detail: failure ? `failed on ${subject} (${failure})` : 'passed',
    fix: failure
      ? [
          bothEnds(tail, lines),
          log && tail.split('\n').length > 2 * lines ? `All of its output: ${log}` : [],
          denied.length > 0 ? describeDenied(denied) : [],
        ]
          .flat()
          .join('\n')
      : undefined,
    denied,
    exit: EXIT.check,
  }));
}
