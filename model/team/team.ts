import { randomBytes } from 'node:crypto';
import { sha256 } from '../digest.ts';
import type { Environment } from '../environment.ts';
import { HandrailError } from '../errors.ts';
import { oneLine } from '../text.ts';

/** A home, as its teammates know it. */
export interface Member {
  id: string;
  name: string;
  takesStories: boolean;
}

export type Home = Pick<Member, 'id' | 'name'>;

/** This home's place in a team. */
export interface Membership extends Member {
  key: string;
  server: { address: string; namespace: string; isEmbedded: boolean };
  /** What the commands that teammates ask for are run with. */
  env: Environment;
  /** The variables that were named, with `--env` or by a config. */
  named: string[];
}

export const ANY = 'any';

const KEY_PREFIX = 'handrail-team-';

const withCheck = (secret: string) => `${KEY_PREFIX}${secret}${sha256(secret).slice(0, 6)}`;

export const newTeamKey = () => withCheck(randomBytes(32).toString('hex'));

/** A key ends in a checksum, since one that lost a character would quietly begin another team. */
export function teamKeyIn(text: string): string {
  const key = new RegExp(`${KEY_PREFIX}[0-9a-f]*`).exec(text.replace(/\s/g, '').toLowerCase())?.[0] ?? '';
  const secret = key.slice(KEY_PREFIX.length, KEY_PREFIX.length + 64);
  if (secret.length === 64 && key.startsWith(withCheck(secret))) return withCheck(secret);
  throw new HandrailError(
    'input',
    text.trim() ? 'That is not a team key: a part is missing or mistyped.' : 'No team key was given.',
    'A teammate prints it with: handrail team key\nTo begin a team: handrail team join --new',
  );
}

/** Tells teams on one namespace apart, and gives nothing of the key away. */
export const teamIdOf = (key: string) => sha256(`id ${key}`).slice(0, 8);

export function homeName(given: string): string {
  const name = given.trim().toLowerCase();
  if (/^[a-z0-9][a-z0-9_-]{0,39}$/.test(name) && name !== ANY) return name;
  throw new HandrailError(
    'input',
    `"${oneLine(given, 60)}" cannot name a home. A name is up to 40 letters, digits and - _, and not "${ANY}".`,
    'Run: handrail team join --name NAME',
  );
}
