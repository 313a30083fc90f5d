import { findRepository } from '../../activities/git/repository.ts';
import { haltedSince } from '../../activities/limits/halt.ts';
import type { Board } from '../../activities/project/board.ts';
import { oneStory } from '../../activities/project/statuses.ts';
import { HandrailError } from '../../model/errors.ts';
import { type Row, rowOf } from '../../model/listing.ts';
import { statusOf } from '../../model/status.ts';
import { counted, oneLine } from '../../model/text.ts';
import { type Result, say } from '../output.ts';
import { warnIfEngineStopped } from '../stopped-engine.ts';
import { storyIdsFor } from '../story-ids.ts';
import { awayRecord, hearTeam, teamBoard } from '../team/view.ts';
import { nextSteps, report } from '../views/report.ts';
import { rowTable, storyTable } from '../views/story-table.ts';

export default async function status(
  name: string | undefined,
  { work, digest }: { work?: boolean; digest?: boolean },
): Promise<Result> {
  if ([name, work, digest].filter(Boolean).length > 1)
    throw new HandrailError('input', 'Give a story, --work or --digest, and only one of them.', 'Run: handrail status');
  const repository = await findRepository();
  if (work) return (await import('../status-work.ts')).statusOfWork(repository);
  if (digest) return (await import('../status-digest.ts')).digest(repository);
  const [id] = await storyIdsFor(repository, name === undefined ? [] : [name]);
  if (id === undefined) return overview(await teamBoard(repository));
  await hearTeam(repository);
  const away = awayRecord(repository, id);
  const story = away && !away.ending ? { record: away, status: statusOf(away) } : await oneStory(repository, id);
  warnOfStandstill([rowOf(story)]);
  const { record, status } = story;
  return {
    json: status,
    text: record
      ? `${report(record)}\n\n${nextSteps(record)}`
      : [storyTable([story]), ...[status.pr?.url ?? [], status.notes].flat().map((line) => oneLine(line, 300))].join(
          '\n',
        ),
  };
}

function warnOfStandstill(rows: readonly Row[]): void {
  warnIfEngineStopped(rows);
  if (haltedSince()) say('Handrail is halted. To go on: handrail resume');
}

function overview(board: Board): Result {
  const { open, lastEnded, endedCount } = board;
  warnOfStandstill(open);
  const older = endedCount - lastEnded.length;
  const rest = older > 0 ? `\n… and ${counted(older, 'older story', 'older stories')}: handrail story list` : '';
  return {
    get json() {
      return [...open, ...board.ended()].map(({ status }) => status);
    },
    serialised: () => joinedArrays(Buffer.from(JSON.stringify(open.map(({ status }) => status))), board.endedJson()),
    get text() {
      return (
        rowTable([...open, ...lastEnded]) + rest ||
        'There are no stories yet. Start one with: handrail build --goal "what you want"'
      );
    },
  };
}

function joinedArrays(first: Buffer, second: Buffer): Buffer {
  const comma = first.length > 2 && second.length > 2 ? ',' : '';
  return Buffer.concat([first.subarray(0, -1), Buffer.from(comma), second.subarray(1)]);
}
