import type { CandidateSet } from '../../model/next/candidates.ts';
import type { Repository } from '../../model/record.ts';
import { objectNamed } from '../git/git.ts';
import { readJson, writeJson } from '../state/files.ts';
import { inRepositoryState, readRecord, recordsUnderWay } from '../state/records.ts';

export interface NextState {
  /** The freshest set that nobody has picked from or rejected. */
  parked?: CandidateSet;
  /** The base's commit when a person last answered, or nothing was on offer. */
  seen?: string;
  /** The story that each text became, by the text's digest. */
  dispatched?: Record<string, string>;
  /** The commit that each picked story goes on from, until it has shipped. */
  origins?: Record<string, string>;
  /** The last trial of the checks on the base. */
  trial?: { commit: string; failed: string[] };
}

const pathOf = ({ key }: Repository, part: keyof NextState) => inRepositoryState(key, 'next', `${part}.json`);

export function recall<Part extends keyof NextState>(repository: Repository, part: Part): NextState[Part] {
  return readJson<NextState[Part] | null>(pathOf(repository, part)) ?? undefined;
}

export function keep<Part extends keyof NextState>(repository: Repository, part: Part, value: NextState[Part]): void {
  writeJson(pathOf(repository, part), value ?? null);
}

export const openChain = ({ key }: Repository) => recordsUnderWay(key).find(({ chain }) => chain);

/** A pick's starting point holds however its story is then started, for as long as git keeps that commit. */
export async function originOf(repository: Repository, story: string): Promise<string | undefined> {
  const { [story]: origin, ...others } = recall(repository, 'origins') ?? {};
  if (typeof origin !== 'string') return undefined;
  const hasShipped = readRecord(repository.key, story)?.ending?.kind === 'shipped';
  if (!hasShipped && (await objectNamed({ gitDir: repository.gitDir }, `${origin}^{commit}`))) return origin;
  keep(repository, 'origins', others);
  return undefined;
}
