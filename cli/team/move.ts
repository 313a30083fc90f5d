import { loadProject } from '../../activities/project/project.ts';
import { readAway } from '../../activities/team/away.ts';
import { routeOf } from '../../model/cloud.ts';
import { HandrailError } from '../../model/errors.ts';
import { notesOf } from '../../model/notes.ts';
import type { AwayRecord } from '../../model/record.ts';
import { runsBuilder } from '../../model/rules.ts';
import { redact } from '../../model/secrets.ts';
import { currentRound } from '../../model/status.ts';
import { type Away, isPlaceHolder } from '../../model/team/away.ts';
import type { Manner } from '../../model/team/requests.ts';
import { ANY } from '../../model/team/team.ts';
import { shortCommit } from '../../model/text.ts';
import { type DecisionFlags, showAndAsk } from '../decision.ts';
import { follow, storyResult } from '../follow.ts';
import type { Result } from '../output.ts';
import { personsName } from '../people.ts';
import { storyTable } from '../views/story-table.ts';
import { sendStories } from './send.ts';
import { requireShared } from './shared.ts';

/** Takes a story from a home that is gone, and has another go on from what was pushed. */
export async function moveStory(
  record: AwayRecord,
  { on = ANY, route, note, yes, detach }: DecisionFlags & Manner & { on?: string; note?: string },
): Promise<Result> {
  const { repository, home, branch, github } = record;
  if (record.epic || record.chain)
    throw new HandrailError(
      'blocked',
      `${record.story} is ${record.epic ? 'an epic' : 'gated'}, and only the checkout that starts such work can hold it.`,
      `Free its claim, and start it here: git push ${github?.remote} :refs/handrail/claims/${record.story}`,
    );
  const from = github?.pushed
    ? `from what it pushed (${shortCommit(github.pushed)}, when last heard)`
    : 'from whatever it has pushed';
  const question = `Take ${record.story} from ${home.name}, and go on ${from}? Work that it has not pushed stays there.`;
  await showAndAsk(record, { question, yes, note });

  const { story, former } = readAway(repository.key, record.story) as Away;
  const [shared, project, by] = await Promise.all([
    requireShared(repository),
    loadProject(repository),
    personsName(repository.root),
  ]);
  const notes = [...notesOf(record), ...(note?.trim() ? [redact(note.trim())] : [])];
  const round = currentRound(record);
  const isAnswered = !runsBuilder(round) || (round.commit && round.commit.head === github?.pushed);
  const sentBack =
    !note?.trim() && (isAnswered || round.opening === 'brief')
      ? undefined
      : (round.feedback ?? 'A person sent it back. Their words are in the notes.');
  const moved = { from: [...former, home.checkout], branch, by, note: notes.join('\n\n') || undefined, sentBack };
  const isAsBefore = record.mode !== 'chat' && !isPlaceHolder(record);
  const manner: Manner = {
    route: route ?? (isAsBefore ? routeOf(record) : undefined),
    pipeline: isAsBefore ? (record.forge ? 'forge' : 'single') : undefined,
  };
  const known = await sendStories({ repository, project, shared, on, ...manner }, [{ story, moved }]);
  const [now] = known.flatMap(({ record }) => record ?? []);
  if (!now) return { json: known[0]?.status, text: storyTable(known) };
  return storyResult(detach ? now : ((await follow([now]))[0] ?? now));
}
