import { findRepository } from '../../activities/git/repository.ts';
import { strayStoryFiles } from '../../activities/project/stories.ts';
import { inIdOrder } from '../../model/listing.ts';
import { type Result, say } from '../output.ts';
import { teamBoard } from '../team/view.ts';
import { nextUpTable, rowTable } from '../views/story-table.ts';

export default async function storyList({ next }: { next?: boolean }): Promise<Result> {
  const repository = await findRepository();
  if (next) {
    const open = await (await import('../../activities/project/next-up.ts')).nextUp(repository);
    return { json: open, text: nextUpTable(open) || 'No story is Ready. Write one with: handrail story new "Title"' };
  }
  for (const { problem, fix } of strayStoryFiles(repository)) say(`${problem} ${fix}`);
  const { open, ended } = await teamBoard(repository);
  const rows = inIdOrder([...open, ...ended()]);
  return {
    json: rows.map(({ status }) => status),
    get text() {
      return rowTable(rows) || 'There are no stories yet. Write one with: handrail story new "Title"';
    },
  };
}
