// A person's decisions about a story on another home. That home checks each against the gate that is open there.

import { readLedger } from '../../activities/ledger/read.ts';
import { readConfigFile } from '../../activities/project/config.ts';
import { readAway, writeAway } from '../../activities/team/away.ts';
import { HandrailError } from '../../model/errors.ts';
import type { Hold } from '../../model/hold.ts';
import { latest } from '../../model/ledger.ts';
import type { AwayRecord } from '../../model/record.ts';
import { redact } from '../../model/secrets.ts';
import type { Input } from '../../model/team/requests.ts';
import type { Choice } from '../decision.ts';
import { personsName } from '../people.ts';
import { sayWhatIsRenewed } from '../renewal-notices.ts';
import { about, askHome } from './ask.ts';

/** The config and the text as they are now, if this checkout sent the story. No other's may replace them. */
async function renewal({ repository, story }: AwayRecord) {
  const away = readAway(repository.key, story);
  if (away?.config === undefined) return undefined;
  const ready = latest((await readLedger(repository, [story])).stories.get(story), 'ready');
  return { away, config: readConfigFile(repository) ?? away.config, story: ready?.story ?? away.story };
}

/** Says, before a person is asked, what sending the story back would change. */
export async function announceRenewal(record: AwayRecord): Promise<void> {
  const fresh = await renewal(record);
  if (fresh) sayWhatIsRenewed(record, fresh.story, fresh.config !== fresh.away.config);
}

async function answer(
  record: AwayRecord,
  { note, route, decision }: Partial<Pick<Choice, 'note' | 'route' | 'decision'>>,
  send: (answered: Omit<Input<'goOn'>, 'hold'>) => Promise<void>,
): Promise<void> {
  const { key, root } = record.repository;
  const { config, story } = (decision === 'approve' ? undefined : await renewal(record)) ?? {};
  await send({
    ...about(record),
    by: await personsName(root),
    note: note && redact(note.trim()),
    route,
    config,
    story,
  });
  const away = readAway(key, record.story);
  if (away && config) writeAway(key, { ...away, config });
}

export function decideAway(record: AwayRecord, choice: Choice): Promise<void> {
  const gate = { number: record.gates.length, digest: record.gates.at(-1)?.digest ?? '' };
  return answer(record, choice, (answered) =>
    askHome(record.home, 'decide', { ...answered, decision: choice.decision, gate }),
  );
}

export function goOnAway(record: AwayRecord, choice: Pick<Choice, 'note' | 'route'>): Promise<void> {
  return answer(record, choice, (answered) => askHome(record.home, 'goOn', { ...answered, hold: record.hold as Hold }));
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
