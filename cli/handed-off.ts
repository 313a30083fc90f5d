import { findRepository } from '../activities/git/repository.ts';
import { readRecord } from '../activities/state/records.ts';
import { HandrailError } from '../model/errors.ts';
import type { StoryRecord } from '../model/record.ts';
import { storyIdsFor } from './story-ids.ts';
import { awayRecord, hearTeam } from './team/view.ts';

/** The record of the story that an argument names, for a command that needs it to have been built. */
export async function handedOff(argument: string, reach: 'here' | 'anywhere' = 'here'): Promise<StoryRecord> {
  const repository = await findRepository();
  const [id = ''] = await storyIdsFor(repository, [argument]);
  const own = readRecord(repository.key, id);
  // A story that is under way here needs no word from the team, which may be out of reach.
  if (!own || own.ending) await hearTeam(repository, { startsEngine: true });
  const record = awayRecord(repository, id) ?? own;
  if (record) return reach === 'here' ? requireHere(record, 'this') : record;
  const { status } = await (await import('../activities/project/statuses.ts')).oneStory(repository, id);
  if (status.agent) {
    const message = `The story "${id}" is ${status.status} in another clone or state folder, which alone has its logs and takes its decisions.`;
    throw new HandrailError('blocked', message, `Run: handrail sync && handrail status ${id}`);
  }
  throw new HandrailError(
    'blocked',
    `The story "${id}" is ${status.status === 'draft' ? 'a draft' : status.status}, and has no hand-off in this state folder.`,
    `Run: handrail ${status.status === 'draft' ? 'story ready' : 'build'} ${id}`,
  );
}

export function requireHere(record: StoryRecord, what: string): StoryRecord {
  if (!record.home) return record;
  const message = `${record.story} is built on ${record.home.name}, and ${what} works only on a story's own home.`;
  throw new HandrailError('blocked', message, `Run: handrail status ${record.story}`);
}
