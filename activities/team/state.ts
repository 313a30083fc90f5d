import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { sha256 } from '../../model/digest.ts';
import { HandrailError } from '../../model/errors.ts';
import { type Address, nameOnGitHub } from '../../model/github/address.ts';
import { isWithin } from '../../model/sandbox.ts';
import type { Away } from '../../model/team/away.ts';
import type { Membership } from '../../model/team/team.ts';
import { realPath } from '../sandbox/paths.ts';
import { jsonFilesIn, readJson, remove, writeJson } from '../state/files.ts';
import { inHome } from '../state/home.ts';
import { inRepositoryState, segment } from '../state/records.ts';

export const membershipPath = inHome('team', 'membership.json');

export const isInTeam = () => existsSync(membershipPath);

export const readMembership = () => readJson<Membership>(membershipPath);

export function requireMembership(): Membership {
  const membership = readMembership();
  if (membership) return membership;
  throw new HandrailError(
    'blocked',
    'This home is in no team.',
    'Run: handrail team join, or to begin one: handrail team join --new',
  );
}

const clonesFolder = inHome('team', 'clones');

export const isInClone = (path: string) => isWithin(path, realPath(clonesFolder));

/** Stories that teammates send are built in a clone of Handrail's own, so no person's checkout is touched. */
export function cloneFolder(address: Address): string {
  return join(
    clonesFolder,
    sha256(nameOnGitHub(address)).slice(0, 12),
    segment(address.repo.toLowerCase().replace(/^\./, '_')),
  );
}

const awayFolder = (repository: string, hasEnded: boolean) =>
  inRepositoryState(repository, 'away', hasEnded ? 'ended' : 'under-way');

const awayPath = (repository: string, story: string, hasEnded: boolean) =>
  join(awayFolder(repository, hasEnded), `${segment(story)}.json`);

export function readAway(repository: string, story: string): Away | undefined {
  return readJson(awayPath(repository, story, false)) ?? readJson(awayPath(repository, story, true));
}

export function awayUnderWay(repository: string): Away[] {
  return jsonFilesIn(awayFolder(repository, false)).flatMap((path) => readJson<Away>(path) ?? []);
}

export function writeAway(repository: string, away: Away): void {
  const { story, ending } = away.record;
  writeJson(awayPath(repository, story, ending !== undefined), away);
  remove(awayPath(repository, story, !ending));
}

export function forgetAway(repository: string, story: string): void {
  for (const hasEnded of [false, true]) remove(awayPath(repository, story, hasEnded));
}
