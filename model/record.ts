import type { Agent, AgentKind, Billing, Role } from './agent.ts';
import type { Chat, Submission } from './chat/chat.ts';
import type { CheckResult, CheckRun } from './check.ts';
import type { CloudTurn, Mode } from './cloud.ts';
import type { CompiledList } from './compiled-list.ts';
import type { Config } from './config.ts';
import type { Environment } from './environment.ts';
import type { Epic } from './epic/epic.ts';
import type { Crew } from './forge/crew.ts';
import type { Forge } from './forge/state.ts';
import type { Chain, GatedTerms, PlanStage, PushStage } from './gated/chain.ts';
import type { NewDecision } from './gated/decisions.ts';
import type { Access } from './github/address.ts';
import type { CiResult } from './github/ci.ts';
import type { OwnerRule } from './github/code-owners.ts';
import type { Publication } from './github/pull-request.ts';
import type { Hold } from './hold.ts';
import type { Pager } from './page.ts';
import type { Repair } from './repair/receipts.ts';
import type { Sandbox } from './sandbox.ts';
import type { Secret } from './secrets.ts';
import type { Spend, Usage } from './spend.ts';
import type { GateKind, Step } from './steps.ts';
import type { Story } from './story.ts';
import type { Verdict } from './verdict.ts';

export interface Repository {
  /** Names the repository in the state folder and in workflow ids. */
  key: string;
  root: string;
  /** The git directory that all its worktrees share. */
  gitDir: string;
}

/** What a workflow passes to its activities. The rest is read from the state folder. */
export interface StoryRef {
  repository: string;
  story: string;
  handOff: number;
}

/** How to run things, as the person's command saw it. It holds keys, so it is deleted when the work ends. */
export interface Means {
  config: Config;
  env: Environment;
  gitEnv: Environment;
  /** Settings for Handrail's own git, as `key=value`. */
  gitSettings: string[];
  /** Every file of git config that a run could read. */
  gitConfigs: string[];
  /** The paths of the user's commit hooks. */
  hooks: { preCommit?: string; commitMsg?: string };
  sandbox: Sandbox | null;
  secrets: Secret[];
}

export interface GitHubTerms extends Access {
  /** Whose token it is. */
  login: string;
  requiredChecks: string[];
  owners: OwnerRule[];
}

export interface Terms extends Means {
  /** Absent where stories ship to a local branch. */
  github?: GitHubTerms;
  story: Story;
  /** The text of a config that is in no file here. */
  givenConfig?: string;
  builder: Agent;
  /** Why `auto` chose the builder. */
  choice?: string;
  reviewer: Agent | null;
  /** For Forge and for epics. */
  crew?: Crew;
  /** Present with `--gated`. */
  gated?: GatedTerms;
  /** The objective of the epic that the story is built for. */
  epic?: string;
  /** The repository's AGENTS.md, abridged. */
  guidance: string;
  /** The wiki's pages that match the story. */
  lessons?: string;
  pagers: Pager[];
}

export type Stage =
  | 'starting'
  | 'queued'
  | 'set-up'
  | 'planning'
  | 'building'
  | 'committing'
  | 'checking'
  | 'publishing'
  | 'ci'
  | 'reviewing'
  | 'shipping';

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
  /** `subject` is Handrail's second offer, which the commit-msg hook took. */
  hooks?: { failed?: CheckRun; message: string; subject?: string };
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

export type Decision = 'approve' | 'reject' | 'retry';

export interface Gate {
  kind: GateKind;
  digest: string;
  since: string;
  round: number;
  reason: string | null;
  decided?: { decision: Decision; by: string; at: string; note?: string };
  /** When a gate of the gated chain is overdue. It holds all the same. */
  timeout?: { at: string; hasPassed?: true };
  /** What happened on GitHub that closed the gate without a decision. */
  overtaken?: string;
}

/** What comes with a decision. It is left in the state folder, and never travels in the signal. */
export interface Answer {
  by: string;
  gitEnv: Environment;
  /** The one that the story began with may have expired. */
  githubToken?: string;
  note?: string;
  mine?: boolean;
  terms?: Terms;
  supersede?: NewDecision;
}

export interface RunEntry {
  /** The run's folder. */
  name: string;
  label: string;
  agent?: {
    name: string;
    kind: AgentKind;
    role: Role;
    mode?: Mode;
    model?: string;
    billing: Billing;
    promptSha256: string;
  };
  spend?: Spend;
  conversation?: { id: string; total: Usage };
}

/** What follows a step: another step, or a new round. */
export type Move = Step | Pick<Round, 'opening' | 'feedback'>;

/** All that is known of a story's current hand-off. Only the worker writes it. */
export interface StoryRecord {
  format: 1;
  repository: Repository;
  story: string;
  title: string;
  storyDigest: string;
  handOff: number;
  /** Random, so that no code for one hand-off fits another. */
  nonce: string;
  base: string;
  github?: Publication;
  /** At most one of these three takes the place of the single builder. */
  forge?: Forge;
  epic?: Epic;
  repair?: Repair;
  /** The epic whose branch is its base. It joins that branch without a gate, unless that has failed. */
  partOf?: { epic: string; hasFailedToJoin?: true };
  /** Where the branch starts. */
  baseCommit: string;
  branch: string;
  builder: string;
  mode?: Mode;
  choice?: string;
  /** What was sent to clouds, oldest first. */
  turns?: CloudTurn[];
  chat?: Chat;
  chain?: Chain;
  /** The frozen list, for guards, while a chat builds it. */
  list?: CompiledList;
  maxCycles: number;
  startedAt: string;
  worktree: string | null;
  now: { stage: Stage; action?: string };
  rounds: Round[];
  gates: Gate[];
  runs: RunEntry[];
  /** The only step that may run now. */
  due: Step;
  /** What the last step came to, in a line. */
  latest: string;
  /** Why the step that is due may not run yet. */
  hold?: Hold;
  /** The step that is due waits for news from GitHub, at most until this time. */
  awaiting?: { until?: string };
  /** Each time that a person ended a hold. */
  lifts: { kind: Hold['kind']; by: string; at: string; note?: string }[];
  /** The run id of the workflow that Handrail started. Any other under the same id is replaced. */
  workflowRun?: string;
  /** Why the last approval merged nothing. */
  notShipped?: string;
  /** The squashed commit, noted before the base is moved to it. */
  squash?: string;
  stopping?: true;
  /** Only in a copy of another home's record: that home, and the key of its clone. */
  home?: { id: string; name: string; checkout: string };
  ending?: { kind: 'shipped' | 'cancelled' | 'finished'; at: string };
}

export type AwayRecord = StoryRecord & Required<Pick<StoryRecord, 'home'>>;

export const isAway = (record: StoryRecord): record is AwayRecord => record.home !== undefined;

export interface DraftRef {
  repository: string;
  draft: string;
}

export function refOf({ repository, story, handOff }: StoryRecord): StoryRef {
  return { repository: repository.key, story, handOff };
}

/** The ref at which the base is read. For GitHub that is the remote's branch, whatever the local one holds. */
export function baseRefOf({
  base,
  github,
  repair,
}: {
  base: string;
  github?: { remote: string };
  repair?: Repair;
}): string {
  if (repair) return repair.snapshot;
  return github ? `refs/remotes/${github.remote}/${base}` : `refs/heads/${base}`;
}

export function workflowIdOf({ repository, story }: Pick<StoryRef, 'repository' | 'story'>): string {
  return `${repository}/${story}`;
}

/** A child workflow's id is its story's, and more. */
export function storyWorkflowOf(workflowId: string): string {
  return workflowId.replace(/(?<=\/.*)\/forge\/[\w-]+$/, '');
}
