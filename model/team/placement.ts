import type { Story } from '../story.ts';
import type { Offer } from './requests.ts';

/**
 * Gives each story one of the homes that offered. A free slot goes first, and then the shortest queue for the slots.
 * Stories that depend on each other stay together, and with those that `placed` has given a home already.
 */
export function place(
  stories: readonly Pick<Story, 'id' | 'dependsOn'>[],
  offers: ReadonlyMap<string, Pick<Offer, 'slots' | 'busy'>>,
  placed: ReadonlyMap<string, string>,
): Map<string, string> {
  const loads = [...offers].map(([home, { slots, busy }]) => ({ home, slots, busy }));
  const homes = new Map<string, string>();
  for (const group of related(stories)) {
    const bound = group.flatMap(({ id, dependsOn = [] }) => [id, ...dependsOn].map((each) => placed.get(each)));
    const chosen =
      loads.find(({ home }) => bound.includes(home)) ??
      loads.reduce((best, load) => ((load.busy + 1) / load.slots < (best.busy + 1) / best.slots ? load : best));
    chosen.busy += group.length;
    for (const { id } of group) homes.set(id, chosen.home);
  }
  return homes;
}

function related<Item extends Pick<Story, 'id' | 'dependsOn'>>(stories: readonly Item[]): Item[][] {
  const groups = new Map(stories.map((story) => [story.id, [story]]));
  for (const { id, dependsOn = [] } of stories) {
    for (const other of dependsOn) {
      const [ours, theirs] = [groups.get(id), groups.get(other)];
      if (!ours || !theirs || ours === theirs) continue;
      theirs.push(...ours);
      for (const story of ours) groups.set(story.id, theirs);
    }
  }
  return [...new Set(groups.values())];
}
