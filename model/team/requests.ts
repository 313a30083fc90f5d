// What one home can ask of another.
import type { Route } from '../cloud.ts';
import type { HandrailError } from '../errors.ts';
import type { Address } from '../github/address.ts';
import type { Hold } from '../hold.ts';
import type { LedgerEntry } from '../ledger.ts';
import type { Answer, Decision, RunEntry, StoryRecord, StoryRef } from '../record.ts';
import type { StoryStatus } from '../status.ts';
import type { Story } from '../story.ts';

/** Homes that differ in this refuse each other's requests. */
export const TEAM_PROTOCOL = 1;

/** A home that takes longer than this to begin an answer is silent. */
export const PATIENCE_MS = 5000;

/** Temporal takes a payload of 2 MB. */
export const MOST_SEALED_BYTES = 1_900_000;

/** How long a command that a teammate asked for may take. The first in a repository clones it. */
export const ERRAND_MS = 15 * 60_000;

/** A repository on GitHub, and the asker's config for it. */
export interface Shared {
  address: Address;
  config: string;
}

export interface Manner {
  route?: Route;
  pipeline?: 'single' | 'forge';
}

/** What a story brings along from a home that has gone. */
export interface Moved extends Pick<Answer, 'by' | 'note'> {
  /** The checkouts whose claim it may take. */
  from: string[];
  branch: string;
  /** It had been sent back, and the builder's answer was not pushed. */
  sentBack?: string;
}

export interface Sent {
  story: Story;
  moved?: Moved;
}

export interface Offer {
  /** The key of the clone that would build it. */
  checkout: string;
  slots: number;
  busy: number;
}

interface About {
  ref: StoryRef;
  nonce: string;
}

/** Only the checkout that sent a story brings it a newer config or text. */
type Answered = About & Pick<Answer, 'by' | 'note'> & { route?: Route; config?: string; story?: Story };

/** These run a command of the CLI on the home that is asked. */
export interface Errands {
  /** `needs` names the variables that the asker's own runs would be given. */
  offer(input: Shared & Manner & { needs: string[] }): Offer;
  build(
    input: Shared & Manner & { stories: Sent[]; ledger: [story: string, entries: LedgerEntry[]][] },
  ): { status: StoryStatus; record?: StoryRecord }[];
  decide(input: Answered & { decision: Decision; gate: { number: number; digest: string } }): void;
  goOn(input: Answered & { hold: Pick<Hold, 'kind' | 'since'> }): void;
  cancel(input: About): void;
  logs(input: About): (RunEntry & { lines: string[] })[];
  diff(input: About & { head: string }): { text: string; whole: boolean };
  sync(input: Shared): void;
}

export interface News {
  /** The records that the asker does not have as they are now. One under way comes with its text. */
  changed: { record: StoryRecord; digest: string; story?: Story }[];
  /** Those that were asked after, and are not here. */
  unknown: string[];
  hasMore: boolean;
}

export interface Asks extends Errands {
  ping(input: null): null;
  /** `known` gives the digest that the asker has of each story. With `waitMs`, the answer waits for a change. */
  news(input: { origin: string; except: string; known: [story: string, digest: string][]; waitMs: number }): News;
}

export type Input<Name extends keyof Asks> = Parameters<Asks[Name]>[0];
export type Output<Name extends keyof Asks> = ReturnType<Asks[Name]>;
export type Ask = { [Name in keyof Asks]: { name: Name; input: Input<Name> } }[keyof Asks];

export type Request = Ask & { protocol: number; at: number };
export type Reply = { value: unknown } | { error: Pick<HandrailError, 'kind' | 'message' | 'next'> };

/** What the history shows of a request. */
export interface Envelope {
  id: string;
  sealed: string;
}

export const requestTo = (home: string, id: string) => `request ${home} ${id}`;
export const replyTo = (id: string) => `reply ${id}`;
export const ERRAND = 'errand';

/** In place of a digest: the asker knows that the home has no such story. */
export const ABSENT = '-';
