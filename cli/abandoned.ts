import type { Abandoned } from '../activities/story/abandoned.ts';
import { counted } from '../model/text.ts';
import { askWorker } from '../workers/request-client.ts';
import { say } from './output.ts';
import { canAsk, confirm } from './people.ts';

export const GC_OR_FIND =
  'If it has moved, run there: handrail status\nIf it was deleted, run in a terminal: handrail gc';

export function describeAbandoned({ root, stories, loops }: Abandoned): string {
  const left = `${counted(stories.length, 'unfinished story', 'unfinished stories')} and ${counted(loops.length, 'loop')}`;
  return `The repository that was at ${root} is gone, and has ${left}.`;
}

/** Only a person can tell a deleted repository from one on a disk that is unplugged. Returns what to tell them. */
export async function offerToForget(repository: Abandoned): Promise<string[]> {
  const isWanted =
    canAsk() && (await confirm(`${describeAbandoned(repository)} Was it deleted, so that they can be ended?`));
  if (!isWanted) return [describeAbandoned(repository), GC_OR_FIND];
  const kept = await askWorker('forgetRepository', repository.key, say);
  return [
    `Forgot ${repository.root}.`,
    ...kept.map((path) => `Kept work that did not ship: ${path}`),
    ...repository.pullRequests.map((url) => `Left open: ${url}`),
  ];
}
