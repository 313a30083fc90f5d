import { HandrailError } from '../../model/errors.ts';
import type { AwayRecord } from '../../model/record.ts';
import type { Ask, Asks, Input, Output } from '../../model/team/requests.ts';
import type { Home } from '../../model/team/team.ts';
import { askWorker } from '../../workers/request-client.ts';
import { say } from '../output.ts';

export class SilentHome extends HandrailError {
  constructor({ name }: Home) {
    super('outside', `The home ${name} does not answer.`, 'See where its stories stand with: handrail status');
  }
}

export async function askHome<Name extends keyof Asks>(
  home: Home,
  name: Name,
  input: Input<Name>,
): Promise<Output<Name>> {
  const reply = await askWorker('askHome', { home, ask: { name, input } as Ask }, say);
  if (!reply) throw new SilentHome(home);
  if ('value' in reply) return reply.value as Output<Name>;
  throw new HandrailError(reply.error.kind, `On ${home.name}: ${reply.error.message}`, reply.error.next);
}

export async function answers(home: Home): Promise<boolean> {
  return (await askWorker('askHome', { home, ask: { name: 'ping', input: null } }, say)) !== null;
}

export const teamMembers = () => askWorker('teamMembers', null, say);

/** Names the hand-off as its own home does. */
export const about = ({ home, story, handOff, nonce }: AwayRecord) => ({
  ref: { repository: home.checkout, story, handOff },
  nonce,
});
