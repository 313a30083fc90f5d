const STEPS = [
  'open',
  'plan',
  'vet',
  'opinion',
  'set-up',
  'build',
  'forge',
  'lead',
  'stories',
  'probe',
  'mend',
  'hooks',
  'commit',
  'check',
  'publish',
  'ci',
  'review',
  'gate',
  'decide',
  'ship',
  'close',
] as const;

export type Step = (typeof STEPS)[number];

export type GateKind = 'ship' | 'stuck' | 'question' | 'plan' | 'push';

/** What a step tells the workflow, and so the web UI. */
export interface Position {
  result: string;
  next: Step;
  /** Names the next step for a reader of the history. */
  label: string;
  /** Which gate is due, if one is. */
  gate?: GateKind;
  /** The step is held: take it after this long, or when told to look again. */
  wait?: { ms?: number };
  hasEnded?: true;
}

/** What a local activity reports of a step that goes on. An ordinary activity then watches it to its end. */
export const GOES_ON = 'It goes on.';

export const START: Position = { next: 'open', label: 'Hand off the story', result: '' };

/** Anyone at the server's port can forge a step's result. One that makes no sense sends the workflow to ask again. */
export function asPosition(reported: unknown, start = START): Position {
  const { next, label, result, wait } = Object(reported) as Position;
  const isLine = (text: unknown) => typeof text === 'string' && text.length <= 300;
  const isWait = wait?.ms === undefined || (Number.isSafeInteger(wait.ms) && wait.ms > 0 && wait.ms < 2 ** 31);
  return STEPS.includes(next) && isLine(label) && isLine(result) && isWait
    ? (reported as Position)
    : { ...start, label: 'Look again' };
}
