import { findRepository } from '../../activities/git/repository.ts';
import { abandonedRepositories } from '../../activities/story/abandoned.ts';
import { counted } from '../../model/text.ts';
import { askWorker } from '../../workers/request-client.ts';
import { offerToForget } from '../abandoned.ts';
import { type Result, say } from '../output.ts';
import { canAsk } from '../people.ts';

export default async function gc(flags: { upkeep?: boolean }): Promise<Result> {
  // First, since this may be where a missing one has moved to.
  const repository = await findRepository().catch((error: unknown) => {
    if (!canAsk() || abandonedRepositories().length === 0) throw error;
  });
  const gone: string[] = [];
  for (const each of abandonedRepositories()) gone.push(...(await offerToForget(each)));
  if (!repository) return { json: {}, text: gone.join('\n') };
  const collected = await askWorker('collect', repository, say);
  const { lines = [], ...found } = flags.upkeep ? await (await import('../upkeep.ts')).upkeep(repository) : {};
  const { worktrees, branches, logs, kept } = collected;
  const removed = [
    counted(worktrees.length, 'worktree'),
    counted(branches.length, 'merged branch', 'merged branches'),
    counted(logs.length, 'folder of old logs', 'folders of old logs'),
  ];
  return {
    json: { ...collected, ...found, gone: gone.length > 0 ? gone : undefined },
    items: lines,
    text: [
      `Removed ${removed.join(', ')}.`,
      ...kept.map(({ what, why }) => `Kept ${what}: ${why}.`),
      ...lines,
      ...gone,
    ].join('\n'),
  };
}
