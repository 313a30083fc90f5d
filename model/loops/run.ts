import type { Agent } from '../agent.ts';
import type { Environment } from '../environment.ts';
import { EXIT } from '../errors.ts';
import type { Pager } from '../page.ts';
import type { Repository, RunEntry } from '../record.ts';
import type { GitHubTerms, Means } from '../terms.ts';
import { counted, listed } from '../text.ts';
import type { Action } from './actions.ts';
import type { Loop } from './loop.ts';

export interface LoopTerms extends Means {
  agent?: Agent;
  github?: GitHubTerms;
  base: string;
  pagers: Pager[];
  /** What its command is given, which is Handrail itself and so may hold keys. */
  commandEnv: Environment;
}

/** A loop as a person applied it. Only this runs, whatever its file says now. */
export interface Applied {
  format: 1;
  repository: Repository;
  loop: Loop;
  source: string;
  terms: LoopTerms;
  /** Times and events before this are not its to act on. */
  since: number;
  /** When its schedule was last written. */
  scheduledAt: number;
  isPaused?: boolean;
}

export interface LoopRef {
  repository: string;
  loop: string;
  /** Absent for a firing of the schedule, which has yet to find out which run it is. */
  run?: string;
}

export interface LoopEvent {
  /** The same however it is seen. */
  key: string;
  /** Handrail's own words, with none of the issue's. */
  summary: string;
  issue?: number;
  /** It stands for a look at GitHub that failed, or for the first good one after that. */
  look?: 'failed' | 'mended';
}

export type LoopStep = 'runCommand' | 'consultAgent' | 'carryOut';

export interface LoopRun {
  key: string;
  trigger: 'schedule' | 'event' | 'hand';
  event?: LoopEvent;
  startedAt: string;
  due?: LoopStep;
  /** What its command listed, for telling a new failure from an old one. */
  items?: string[];
  /** The issues that its agent was shown. */
  shown?: number[];
  actions: (Action & { result?: string })[];
  refused: string[];
  runs: RunEntry[];
  /** What went wrong, which does not keep its other actions from being carried out. */
  trouble?: Result;
  result?: Result & { at: string };
}

export interface Result {
  outcome: 'done' | 'nothing' | 'skipped' | 'halted' | 'over-budget' | 'failed';
  exit: number;
  reason: string;
}

/** What a command prints for a loop. */
export interface Output {
  json: unknown;
  text: string;
  /** Names each thing that it lists. */
  items: string[];
  isError?: true;
  isTold?: true;
}

const MOST_TRIES = 5;

/** Whether a run should still go on, by the loop as it is applied now. */
export function isWanted(applied: Applied | undefined, { trigger }: LoopRun): boolean {
  return applied !== undefined && (trigger === 'hand' || (applied.loop.enabled && !applied.isPaused));
}

/** The key of the run that an event still calls for. One that a halt, the budget or an outage turned away is made again. */
export function keyOwedTo({ key }: LoopEvent, runs: readonly LoopRun[], mayRun: boolean): string | undefined {
  const tries = runs.filter(({ event }) => event?.key === key);
  const { outcome, exit } = tries.at(-1)?.result ?? {};
  const wasTurnedAway = outcome === 'halted' || outcome === 'over-budget' || exit === EXIT.outside;
  if (tries.length === 0) return key;
  return wasTurnedAway && mayRun && tries.length < MOST_TRIES ? `${key}.${tries.length + 1}` : undefined;
}

export const FAILURES_TO_PAGE = 3;

/** Runs that never began their command say nothing of whether it works. */
export function failuresInARow(runs: readonly LoopRun[]): number {
  const tried = runs.filter(({ result }) => result && ['done', 'nothing', 'failed'].includes(result.outcome));
  return tried.length - 1 - tried.findLastIndex(({ result }) => result?.outcome !== 'failed');
}

export function describeActions({ actions, refused }: LoopRun): string {
  const done =
    listed(
      actions.flatMap(({ result }) => result ?? []),
      8,
    ) || (refused.length > 0 ? 'nothing was done' : 'no action was needed');
  return refused.length > 0 ? `${done}; ${counted(refused.length, 'action')} refused: ${listed(refused, 3)}` : done;
}
