import { type Known, type Row, rowOf } from '../../model/listing.ts';

import type { Status } from '../../model/status.ts';
import { oneLine } from '../../model/text.ts';
import { paint, table } from '../output.ts';

export function paintStatus(status: Status): string {
  if (status === 'merge-ready' || status === 'shipped') return paint('green', status);
  return status === 'capped' || status === 'failed' ? paint('red', status) : status;
}

export function rowTable(rows: readonly Row[]): string {
  return table(rows.map(({ status, cells }) => [cells[0], paintStatus(status.status), cells[1], cells[2]]));
}

export const storyTable = (stories: readonly Known[]) => rowTable(stories.map(rowOf));

export function nextUpTable(
  stories: readonly { story: string; priority: string | null; status: Status; title: string }[],
): string {
  return table(
    stories.map(({ story, priority, status, title }) => [
      story,
      priority ?? '',
      status === 'ready' ? '' : 'begun',
      oneLine(title, 120),
    ]),
  );
}
