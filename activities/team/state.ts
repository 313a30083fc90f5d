import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { sha256 } from '../../model/digest.ts';
import { HandrailError } from '../../model/errors.ts';
import { type Address, nameOnGitHub } from '../../model/github/address.ts';
import { isWithin } from '../../model/sandbox.ts';

import type { Membership } from '../../model/team/team.ts';
import { realPath } from '../sandbox/paths.ts';
import { readJson } from '../state/files.ts';
import { inHome } from '../state/home.ts';
import { segment } from '../state/records.ts';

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
