import type { AgentKind, Billing, Role } from './agent.ts';
import type { Chat } from './chat/chat.ts';
import type { CloudTurn, Mode } from './cloud.ts';
import type { CompiledList } from './compiled-list.ts';
import type { Environment } from './environment.ts';
import type { Epic } from './epic/epic.ts';
import type { Forge } from './forge/state.ts';
import type { Chain } from './gated/chain.ts';
import type { NewDecision } from './gated/decisions.ts';
import type { Publication } from './github/pull-request.ts';
import type { Hold } from './hold.ts';
import type { Repair } from './repair/receipts.ts';
import type { Round } from './round.ts';
import type { Spend, Usage } from './spend.ts';
import type { GateKind, Step } from './steps.ts';
import type { Terms } from './terms.ts';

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

export const DECISIONS = ['approve', 'reject', 'retry'] as const;
export type Decision = (typeof DECISIONS)[number];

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
