import { type ErrorKind, HandrailError } from './errors.ts';

/** Why a step that is due may not run yet. No hold spends a cycle. */
export interface Hold {
  kind:
    | 'halt'
    | 'budget'
    | 'usage-limit'
    | 'outage'
    | 'rate-limit'
    | 'unreachable'
    | 'terminated'
    | 'dependency'
    | 'chat'
    /** A disk is full or read-only, or the repository is not where it was. */
    | 'storage'
    /** Only in a teammate's view of the story. */
    | 'home-gone';
  reason: string;
  since: string;
  /** When to look again, if waiting alone can end it. */
  until?: string;
}

const WORTH_WAITING_MS = 10 * 60_000;
const LONGEST_PAUSE_MS = 5 * 60_000;

/** Thrown by whatever finds that a step must wait. With 'run again', a run was cut short and a new one follows. */
export class Held extends HandrailError {
  constructor(
    readonly hold: Omit<Hold, 'since'>,
    readonly afterwards?: 'run again',
  ) {
    super(
      errorKindOf(hold),
      hold.reason,
      hold.kind === 'halt'
        ? 'To go on: handrail resume'
        : `Try again ${hold.until ? `at ${toSecond(hold.until)}` : 'later'}.`,
    );
  }
}

/** The hold that a step is in after it threw `held`. Each try at a service that is down doubles the pause. */
export function holdAfter({ hold, afterwards }: Held, earlier: Hold | undefined, now: number): Hold {
  const since = earlier?.kind === hold.kind && !afterwards ? earlier.since : new Date(now).toISOString();
  if (hold.kind !== 'unreachable') return { ...hold, since };
  const pause = Math.min(Math.max(500, now - Date.parse(since)), LONGEST_PAUSE_MS);
  return { ...hold, since, until: new Date(now + pause).toISOString() };
}

export const toSecond = (time: string) => time.replace(/\.\d+Z$/, 'Z');

/** A halt, a budget, a dependency, a chat or storage is looked at afresh each time that the step is tried. The others hold until they end. */
export function stillHolds({ kind, until }: Hold, now: number): boolean {
  if (['halt', 'budget', 'dependency', 'chat', 'storage'].includes(kind)) return false;
  return until === undefined || Date.parse(until) > now;
}

/** Whether a command that follows the story should go on following it. */
export function isShort({ kind, since, until }: Hold): boolean {
  return kind !== 'budget' && until !== undefined && Date.parse(until) - Date.parse(since) <= WORTH_WAITING_MS;
}

export function errorKindOf({ kind }: Pick<Hold, 'kind'>): ErrorKind {
  if (kind === 'rate-limit' || kind === 'unreachable') return 'outside';
  return kind === 'budget' ? 'budget' : 'blocked';
}

export function describeHold({ reason, until }: Hold): string {
  return until ? `${reason} It goes on by itself at ${toSecond(until)}.` : reason;
}

export function commandToLift({ kind }: Pick<Hold, 'kind'>, story: string): string {
  if (kind === 'halt') return 'handrail resume';
  if (kind === 'dependency') return 'handrail inbox';
  if (kind === 'chat') return 'handrail story advance';
  // Nothing ends a rate limit or makes room early, so there is only following the story.
  return `handrail ${['terminated', 'rate-limit', 'storage'].includes(kind) ? 'build' : 'retry'} ${story}`;
}
