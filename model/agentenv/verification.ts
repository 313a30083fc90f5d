import type { Agent } from '../agent.ts';
import type { Environment } from '../environment.ts';
import type { Repository, RunEntry } from '../record.ts';
import type { Means } from '../terms.ts';
import type { Target } from './hosts.ts';
import type { Phase } from './results.ts';
import type { GateEntry } from './spec.ts';

export interface VerifyRef {
  repository: string;
  id: string;
}

export type VerifyStep = 'tryImage' | 'amendSpec' | 'recordResults';

export interface ContainerEngine {
  program: string;
  /** For the program itself. None of it reaches a container. */
  env: Environment;
  /** For the container. */
  proxies: Environment;
}

/** What a verification runs with. It holds keys, so it is removed at the end. */
export interface VerifyTerms extends Means {
  repository: Repository;
  engine: ContainerEngine;
  /** A commit of the tracked files, as they were in the checkout. */
  snapshot: string;
  jobs: GateEntry[];
  /** The agent that may amend the spec, or why there is none. */
  amender: Agent | string;
}

export interface Trial extends Target {
  imageId?: string;
  /** `unavailable` says nothing of the spec: the image or the engine failed. */
  outcome: 'passed' | 'failed' | 'unavailable';
  phase?: Phase;
  seconds: Partial<Record<Phase, number>>;
  /** The end of its output, unless it passed. */
  output?: string;
  log: string;
}

/** One spec, and the images that it has been tried in. */
export interface Round {
  specText: string;
  fingerprint: string;
  /** Why an agent amended the last round's spec to this one. */
  reason?: string;
  trials: Trial[];
}

export interface Verification extends VerifyRef {
  format: 1;
  /** A digest of the spec, the images and the files, by which the same request is known again. */
  subject: string;
  targets: Target[];
  rounds: Round[];
  runs: RunEntry[];
  /** Without one, it has ended. */
  due?: VerifyStep;
  progress: string[];
  /** Why no further amendment was made, or the last was not kept. */
  stop?: { reason: string; exit?: number };
  isAmended?: boolean;
  isCancelled?: boolean;
}

export const failureIn = ({ trials }: Round) => trials.find(({ outcome }) => outcome === 'failed');

/** An amended spec counts only if it has passed wherever it could be tried. */
export function hasPassed(round: Round, targets: readonly Target[]): boolean {
  const { trials } = round;
  return trials.length === targets.length && !failureIn(round) && trials.some(({ outcome }) => outcome === 'passed');
}

/** The round whose spec is in the checkout afterwards. */
export function standingRound({ rounds, isAmended }: Verification): Round {
  return (isAmended ? rounds.at(-1) : rounds[0]) as Round;
}
