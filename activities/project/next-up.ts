import type { Repository } from '../../model/record.ts';
import { PRIORITIES } from '../../model/story.ts';
import { readBoard } from './board.ts';

/** The stories that a chat could take up, by priority. At the same one, those that were begun go first. */
export async function nextUp(repository: Repository) {
  const { open, ended } = await readBoard(repository);
  const shipped = new Set(
    open.some(({ offer }) => offer?.dependsOn)
      ? ended().flatMap(({ status }) => (status.status === 'shipped' ? status.story : []))
      : [],
  );
  const rank = (priority: (typeof PRIORITIES)[number] | null) => PRIORITIES.indexOf(priority ?? 'P2');
  return open
    .flatMap(({ status: { story, title, status }, offer }) => {
      const isFree = offer && !offer.epic && (offer.dependsOn ?? []).every((id) => shipped.has(id));
      return isFree ? { story, title, status, priority: offer.priority, effort: offer.effort } : [];
    })
    .sort((a, b) => rank(a.priority) - rank(b.priority) || +(a.status === 'ready') - +(b.status === 'ready'));
}

/** Whether any story could be activated. */
export async function hasNextUp(repository: Repository): Promise<boolean> {
  return (await readBoard(repository)).open.some(({ offer }) => offer);
}
