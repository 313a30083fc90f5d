import type { Commit } from '../../model/round.ts';
import { isPartlyProtected, refusalOfCode } from '../../model/tests/protection.ts';
import { repositoryPlace } from '../git/pool.ts';
import { ABSENT, changesBetween, textAt } from '../git/trees.ts';
import type { Job } from '../runner/job.ts';
import { kindsFor } from './guard.ts';

const MOST_KEPT = 100;

/** The existing tests that a commit changes or deletes, and its changes to how tests run. A new test is neither. */
export async function alteredTests(
  job: Job,
  { fork, head }: Commit,
  paths: readonly string[],
): Promise<string[] | undefined> {
  const place = repositoryPlace(job);
  const kindOf = kindsFor(job.terms.config);
  if (!paths.some((path) => kindOf(path) !== 'code' || isPartlyProtected(path))) return undefined;
  const altered: string[] = [];
  for (const { old, now } of await changesBetween(place, fork, head)) {
    const { path } = now;
    const kind = kindOf(path);
    const isAltered =
      kind === 'code'
        ? isPartlyProtected(path) &&
          old.mode !== ABSENT &&
          refusalOfCode(path, kind, await textAt(place, fork, path), await textAt(place, head, path))
        : kind === 'runner' || old.mode !== ABSENT;
    if (isAltered)
      altered.push(`${path} (${now.mode === ABSENT ? 'deleted' : old.mode === ABSENT ? 'added' : 'changed'})`);
    if (altered.length === MOST_KEPT) break;
  }
  return altered;
}
