import type { Submission } from './chat/chat.ts';
import type { CheckResult, CheckRun } from './check.ts';
import type { PlanStage, PushStage } from './gated/chain.ts';
import type { CiResult } from './github/ci.ts';
import type { Hold } from './hold.ts';
import type { Verdict } from './verdict.ts';

/** Why a round began. Only a follow-up spends a cycle. */
export type Opening =
  | 'brief'
  | 'follow-up'
  | 'reject'
  | 'retry'
  | 'resume'
  | 'mine'
  | 'base-moved'
  | 'changes-requested'
  | 'pushed'
  | 'resubmitted';

/** Why a round did not reach the ship gate. */
export interface Setback {
  cause:
    | 'empty'
    | 'unchanged'
    | 'scope'
    | 'markers'
    | 'hook'
    | 'secret'
    | 'check'
    | 'ci'
    /** CI gave no result that the builder could act on. */
    | 'ci-unsettled'
    /** The base keeps moving under the work. */
    | 'base'
    /** Forge has run out of models to promote. */
    | 'ladder'
    | 'question'
    | 'fix'
    | 'rebuild'
    | 'error'
    | 'builder';
  /** One line, for a person. */
  summary: string;
  /** The last of what a failed check or hook printed, for a person. */
  output?: string;
  /** The whole of it, for the builder. */
  feedback?: string;
}

export interface Change {
  path: string;
  added: number | null;
  removed: number | null;
}

export interface Diffstat {
  /** The first of the changed files; `files` counts them all. */
  changes: Change[];
  files: number;
  added: number;
  removed: number;
}

export interface Commit {
  head: string;
  tree: string;
  /** The commit of the base that this work is measured against. */
  fork: string;
  diffstat: Diffstat;
}

/** One pass through build, commit, checks and review. */
export interface Round {
  opening: Opening;
  /** Why the builder is running again. */
  feedback?: string;
  /** It was moved from another home, whose builder had not yet answered that. */
  isSentBack?: true;
  /** What cut its runs short, each time that one had to be made again. */
  interruptions?: Hold['kind'][];
  /** What a pipeline did in it, a line an event. */
  events?: string[];
  /** What a chat handed in, and what that makes of the base at `base`. */
  submission?: Submission & { merged: string; base: string };
  /** With `--gated`: the plan that was written in it, and its diff on the way to the push gate. */
  planning?: PlanStage;
  pushing?: PushStage;
  built?: { claim: string | null; denials: string[]; subject?: string };
  /** `subject` is Handrail's second offer, which the commit-msg hook took. `mended` is what a formatter said. */
  hooks?: { failed?: CheckRun; message: string; subject?: string; mended?: string };
  /** What the builder is told of a merge of the base at the round's start. */
  merged?: string;
  /** Files that the merge of the base left with conflict markers. */
  conflicts?: string[];
  commit?: Commit;
  /** The first of the changed paths that have code owners. */
  owned?: { path: string; owners: string[] }[];
  /** The first of the existing tests, and files of their runner, that it changes or deletes. */
  alteredTests?: string[];
  checks?: CheckResult[];
  /** Present, on GitHub, from the moment that the checks have passed. */
  ci?: CiResult;
  review?: Verdict & { reviewer: string };
  setback?: Setback;
  /** A person accepted the work over the reviewer's objection. */
  overruled?: true;
}
