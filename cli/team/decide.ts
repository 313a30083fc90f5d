// A person's decisions about a story on another home. That home checks each against the gate that is open there.
import { readConfigFile } from '../../activities/project/config.ts';
import { HandrailError } from '../../model/errors.ts';
import type { AwayRecord } from '../../model/record.ts';
import { redact } from '../../model/secrets.ts';
import type { Choice } from '../decision.ts';
import { personsName } from '../people.ts';
import { about, askHome } from './ask.ts';

async function answered(record: AwayRecord, { note, route }: Pick<Choice, 'note' | 'route'>) {
  const { repository } = record;
  const by = await personsName(repository.root);
  return { ...about(record), by, note: note && redact(note), route, config: readConfigFile(repository) };
}

export async function decideAway(record: AwayRecord, choice: Choice): Promise<void> {
  const gate = { number: record.gates.length, digest: record.gates.at(-1)?.digest ?? '' };
  await askHome(record.home, 'decide', { ...(await answered(record, choice)), decision: choice.decision, gate });
}

export async function goOnAway(record: AwayRecord, choice: Pick<Choice, 'note' | 'route'>): Promise<void> {
  await askHome(record.home, 'goOn', await answered(record, choice));
}

export async function cancelAway(record: AwayRecord): Promise<void> {
  const { story, home, hold } = record;
  if (hold?.kind === 'home-gone')
    throw new HandrailError(
      'blocked',
      `Only its home can cancel ${story}, and ${home.name} does not answer.`,
      `Move it first: handrail retry ${story} --detach && handrail cancel ${story}`,
    );
  await askHome(home, 'cancel', about(record));
}
