import type { CheckResult } from '../check.ts';
import type { Hold } from '../hold.ts';
import type { Setback } from '../round.ts';
import { type Lane, type Stage, WHOLE } from './lanes.ts';
import type { Plan, SlicePlan } from './plan.ts';

/** A slice on a branch of its own, or the whole on the story's branch. Both go through the same stages. */
export interface Item {
  key: string;
  at: 'waiting' | 'writeTests' | 'proveRed' | 'implement' | 'proveGreen' | 'proved' | 'done';
  /** How many stages it has taken. It names their runs. */
  steps: number;
  /** How many of its runs were cut short, and so need new names. */
  tries: number;
  failures: { tests: number; code: number };
  /** What its next test author and implementer are told. */
  feedback: { tests?: string; code?: string };
  /** The commit or tree that its work began from. */
  since?: string;
  head?: string;
  worktree?: string;
  hasImplemented?: true;
  claim?: string | null;
  conflicts?: { paths: string[]; sides: string[] };
  stuck?: Setback;
}

export interface Slice extends Item {
  plan: SlicePlan;
  /** Those of its tests whose runner reports each test, so that a green without them is none. */
  reported?: string[];
}

export interface Forge {
  /** The round and the story's text that it was last steered for. */
  round: number;
  storyDigest?: string;
  isSurveyed?: true;
  index?: string;
  type?: Plan['type'];
  slices: Slice[];
  /** Counts those of earlier plans too, whose branches may still be there. */
  slicesMade?: number;
  whole: Item;
  /** Why some slices were dropped, and must be planned again. */
  replan?: string;
  /** The latest tree that passed every proof. */
  proved?: { tree: string; checks: CheckResult[] };
  /** Stops each lane at the end of its stage, and then holds the story. */
  held?: Omit<Hold, 'since'>;
}

export function newItem(key: string, at: Item['at']): Item {
  return { key, at, steps: 0, tries: 0, failures: { tests: 0, code: 0 }, feedback: {} };
}

export const newForge = (): Forge => ({ round: 0, slices: [], whole: newItem(WHOLE, 'done') });

export const isSlice = (item: Item): item is Slice => item.key !== WHOLE;

export function itemOf({ slices, whole }: Forge, key: string): Item | undefined {
  return key === WHOLE ? whole : slices.find((slice) => slice.key === key);
}

export function unmergedSlices(forge: Forge | undefined): Slice[] {
  return forge?.slices.filter(({ at }) => at !== 'done') ?? [];
}

export const sliceBranch = (branch: string, { key }: Item) => `${branch}--${key}`;

export function nextWave({ slices }: Forge): Slice[] {
  const merged = new Set(slices.flatMap(({ at, plan }) => (at === 'done' ? plan.name : [])));
  return slices.filter(({ at, plan }) => at === 'waiting' && plan.depends_on.every((name) => merged.has(name)));
}

function ownStage({ at, stuck }: Item): Stage | undefined {
  return stuck || at === 'waiting' || at === 'proved' || at === 'done' ? undefined : at;
}

/** What is due in an item's lane. The whole's lane also plans, starts the slices' lanes and merges them. */
export function dueFor(forge: Forge, item: Item): Pick<Lane, 'stage' | 'slices'> {
  if (forge.held || item.stuck) return {};
  if (isSlice(item)) return { stage: ownStage(item) };
  if (!forge.isSurveyed) return { stage: 'checkBase' };
  if (forge.index === undefined) return { stage: 'indexCode' };
  if (forge.slices.length === 0 || forge.replan) return { stage: 'planTests' };
  if (item.at !== 'done') return { stage: ownStage(item) };
  const slices = forge.slices.filter(ownStage).map(({ key }) => key);
  if (slices.length > 0) return { slices };
  if (forge.slices.some(({ at }) => at === 'proved')) return { stage: 'mergeSlice' };
  return nextWave(forge).length > 0 ? { stage: 'startWave' } : {};
}

export const nameOf = (item: Item) => (isSlice(item) ? `the slice "${item.plan.name}"` : 'the whole');
