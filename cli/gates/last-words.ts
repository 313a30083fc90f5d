import { editsIn } from '../../activities/git/edits.ts';
import { isIntact, poolOf } from '../../activities/git/pool.ts';
import { readLedger } from '../../activities/ledger/read.ts';
import { latest } from '../../model/ledger.ts';
import type { Answer, StoryRecord } from '../../model/record.ts';
import { listed } from '../../model/text.ts';

/** What has changed since the evidence in the report was gathered. */
export async function lastWords(
  record: StoryRecord,
  { mine, terms }: Pick<Answer, 'mine' | 'terms'>,
): Promise<string[]> {
  if (mine) {
    const worktree = poolOf(record.repository).find(({ path }) => path === record.worktree);
    const edits =
      worktree && isIntact(worktree) ? await editsIn({ ...worktree, settings: terms?.gitSettings }, worktree) : [];
    return edits.length > 0
      ? [
          `Your uncommitted edits: ${listed(
            edits.map(({ path }) => path),
            20,
          )}`,
        ]
      : [];
  }
  const newer =
    !terms && !record.home && record.mode === 'chat'
      ? await (await import('../chat/at-gates.ts')).newerWorkNotice(record)
      : [];
  const ready = terms
    ? undefined
    : latest((await readLedger(record.repository, [record.story])).stories.get(record.story), 'ready');
  if (!ready || ready.digest === record.storyDigest) return newer;
  if (record.home) return ['The text that is Ready here is not the one that this work was judged by.'];
  if (record.chain)
    return [
      ...newer,
      `The story was made Ready again, and this is for its earlier text. To plan for the new: handrail retry ${record.story}`,
    ];
  return [
    ...newer,
    `The story was made Ready again, and this work was judged by its earlier text. To judge it by the new: handrail retry ${record.story} ${record.mode === 'chat' ? '&& handrail story advance' : '--mine'}`,
  ];
}
