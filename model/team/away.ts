import { digestOf } from '../digest.ts';
import { toSecond } from '../hold.ts';
import type { Repository, StoryRecord } from '../record.ts';
import { openGate } from '../status.ts';
import type { Story } from '../story.ts';
import { PATIENCE_MS } from './requests.ts';
import type { Home } from './team.ts';

/** What was last heard of a story that another home builds. */
export interface Away {
  home: Home;
  /** As that home has it. Until the home has answered, it is only a place holder with no nonce. */
  record: StoryRecord;
  digest: string;
  story: Story;
  /** The checkouts that it was moved from. What they say of it no longer counts. */
  former: string[];
  silentSince?: string;
  /** If this checkout sent it: the config that it has. */
  config?: string;
}

/** Noted before a story is sent, so that one whose home dies before it answers can still be moved. */
export function placeHolder(story: Story, checkout: string, base: string, builder: string, now: string): StoryRecord {
  return {
    format: 1,
    repository: { key: checkout, root: '', gitDir: '' },
    story: story.id,
    title: story.title,
    storyDigest: digestOf(story),
    handOff: 0,
    nonce: '',
    base,
    baseCommit: '',
    branch: '',
    builder,
    maxCycles: 0,
    startedAt: now,
    worktree: null,
    now: { stage: 'starting' },
    rounds: [{ opening: 'brief' }],
    gates: [],
    runs: [],
    due: 'open',
    latest: '',
    lifts: [],
  };
}

export const isPlaceHolder = ({ nonce }: StoryRecord) => nonce === '';

/** Whether the request that carries it may not have reached its home yet. */
export const isOnItsWay = ({ record }: Away, now: number) =>
  isPlaceHolder(record) && now - Date.parse(record.startedAt) < 2 * PATIENCE_MS;

/** Whether what a home says of a story takes the place of what was known. */
export function supersedes(heard: StoryRecord, known: Away | undefined, now: number): boolean {
  if (!known) return !heard.ending;
  if (known.record.github?.takenBy && !heard.ending && heard.nonce !== known.record.nonce) return true;
  if (known.former.includes(heard.repository.key)) return false;
  if (heard.nonce === known.record.nonce) return !known.record.ending;
  // An ended one is the hand-off before that which is being sent.
  if (isOnItsWay(known, now) && heard.repository.key === known.record.repository.key) return !heard.ending;
  return heard.repository.key === known.record.repository.key || isLater(heard, known.record);
}

/** The record as this checkout's commands use it. While its home is silent, nothing but `retry` can move it. */
export function seenFrom(repository: Repository, { home, record, silentSince }: Away): StoryRecord {
  const seen = { ...record, repository, worktree: null, home: { ...home, checkout: record.repository.key } };
  if (!silentSince || record.ending) return seen;
  const reason = `Its home, ${home.name}, has not answered since ${toSecond(silentSince)}. If it is gone for good, move the story on with: handrail retry ${record.story}`;
  const gate = openGate(record);
  return {
    ...seen,
    hold: { kind: 'home-gone', reason, since: silentSince },
    gates: record.gates.map((each) => (each === gate ? { ...each, overtaken: reason } : each)),
  };
}

/** Whether a hand-off follows another of the same story. A move keeps the number, and a clone may not know of those that ended, so then the clocks decide. */
export function isLater(record: StoryRecord, other: StoryRecord): boolean {
  const areNumbered =
    !record.ending === !other.ending && record.handOff * other.handOff > 0 && record.handOff !== other.handOff;
  return areNumbered ? record.handOff > other.handOff : record.startedAt > other.startedAt;
}
