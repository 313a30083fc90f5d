import type { LedgerEntry } from '../ledger.ts';
import { inOrder } from '../text.ts';

type Of<Type> = Extract<LedgerEntry, { type: Type }>;

/** One hand-off of a story, gathered from the ledger. */
export interface Past {
  story: string;
  title: string;
  /** Its cost counts, and its stories are counted in its place. */
  isEpic: boolean;
  startedAt: number;
  end?: Of<'end'>;
  rounds: (Of<'round'> & { builder?: Of<'run'>['agent'] })[];
  runs: Of<'run'>[];
  gates: Of<'gate'>[];
  decisions: Of<'decision'>[];
}

/** Repairs and loops are in the ledger too, and were never Ready. */
export function handOffsIn(ledger: ReadonlyMap<string, readonly LedgerEntry[]>): Past[] {
  return [...ledger].flatMap(([story, entries]) => {
    const title = ofType(entries, 'ready').at(-1)?.story.title;
    if (title === undefined) return [];
    return ofType(entries, 'hand-off').map(({ key, at, branch }): Past => {
      const own = entries.filter((entry) => entry.key.startsWith(key.replace(/start$/, '')));
      const runs = ofType(own, 'run');
      const builderOf = (round: Of<'round'>) =>
        runs.findLast(
          ({ name, agent }) =>
            name.startsWith(`${round.key.split('/').at(-1)}-`) &&
            (agent?.role === 'builder' || agent?.role === 'implementer'),
        )?.agent;
      const rounds = ofType(own, 'round').map((round) => ({ ...round, builder: builderOf(round) }));
      return {
        story,
        title,
        isEpic: branch.startsWith('feature/'),
        startedAt: Date.parse(at),
        end: ofType(own, 'end')[0],
        rounds,
        runs,
        gates: ofType(own, 'gate'),
        decisions: ofType(own, 'decision'),
      };
    });
  });
}

export function ofType<Type extends LedgerEntry['type']>(entries: readonly LedgerEntry[], type: Type): Of<Type>[] {
  return entries.filter((entry): entry is Of<Type> => entry.type === type);
}

export const hasShipped = ({ end }: Past) => end?.status.status === 'shipped';

/** `undefined` until a builder's first work has been judged. */
export function passedFirstTime({ rounds: [first] }: Past): boolean | undefined {
  return first?.builder && (first.checks || first.setback) ? !first.setback : undefined;
}

export const lastActiveAt = ({ end, gates, startedAt }: Past) =>
  Date.parse((end ?? gates.at(-1))?.at ?? '') || startedAt;

export function grouped<Item>(items: readonly Item[], keyOf: (item: Item) => string): Item[][] {
  return [...Map.groupBy(items, keyOf)].sort(([a], [b]) => inOrder(a, b)).map(([, group]) => group);
}

export function median(numbers: readonly number[]): number | null {
  const sorted = numbers.toSorted((a, b) => a - b);
  const [low, high] = [sorted[Math.ceil(sorted.length / 2) - 1], sorted[Math.floor(sorted.length / 2)]];
  return low === undefined || high === undefined ? null : (low + high) / 2;
}

export const ratio = (part: number, whole: number) => (whole > 0 ? Number((part / whole).toFixed(3)) : null);
