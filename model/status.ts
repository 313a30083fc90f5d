import { latestSubmission, openQuestions } from './chat/chat.ts';
import { latestTask, type Mode, notesOnClouds } from './cloud.ts';
import { awaitedStage } from './gated/chain.ts';
import { isPaused } from './gated/reading.ts';
import { commandToLift, describeHold, isShort } from './hold.ts';
import type { Gate, StoryRecord } from './record.ts';
import type { Commit, Round } from './round.ts';
import { cyclesSpent, stuckStatus } from './rules.ts';
import { describeDenied } from './sandbox.ts';
import { type Tokens, type TotalSpend, totalSpend } from './spend.ts';
import { listed } from './text.ts';

export type Status =
  | 'draft'
  | 'ready'
  | 'queued'
  | 'handed-off'
  | 'working'
  | 'pr-open'
  | 'fix-requested'
  | 'waiting'
  | 'paused'
  | 'merge-ready'
  | 'shipped'
  | 'capped'
  | 'failed'
  | 'cancelled';

/** A story as `status --json` and `build --json` print it. */
export interface StoryStatus {
  story: string;
  title: string;
  status: Status;
  agent: string | null;
  mode: Mode | null;
  /** The teammate's home that builds it. */
  home?: string;
  /** The cloud's page for the task. */
  link: string | null;
  branch: string | null;
  head: string | null;
  worktree: string | null;
  pr: { number: number; url: string } | null;
  cycles: number;
  costUsd: number | null;
  costEstimated: boolean;
  tokens: Tokens | null;
  gate: Pick<Gate, 'kind' | 'digest' | 'since'> | null;
  reason: string | null;
  notes: string[];
}

export function currentRound(record: StoryRecord): Round {
  return record.rounds.at(-1) as Round;
}

export function latestCommit(record: StoryRecord): Commit | undefined {
  return record.rounds.findLast((round) => round.commit)?.commit;
}

export const lastSeenBase = (record: StoryRecord) => latestCommit(record)?.fork ?? record.baseCommit;

export function openGate(record: StoryRecord): Gate | undefined {
  const gate = record.gates.at(-1);
  return gate && !gate.decided && !gate.overtaken && !record.stopping && !record.ending ? gate : undefined;
}

/** Nothing more happens to the story soon, unless a person acts. */
export function isAtRest(record: StoryRecord): boolean {
  return (
    record.ending !== undefined ||
    openGate(record) !== undefined ||
    (record.hold !== undefined && !isShort(record.hold))
  );
}

/** A story that waits for another has nothing to be decided. */
export function waitsForPerson(record: StoryRecord): boolean {
  if (record.hold?.kind === 'chat') return openQuestions(record).length > 0;
  return isAtRest(record) && !record.ending && (record.hold?.kind !== 'dependency' || record.epic !== undefined);
}

export function spendOf(record: StoryRecord): TotalSpend {
  return totalSpend(record.runs.flatMap((run) => run.spend ?? []));
}

const REPAIR_STATUS = { passed: 'merge-ready', exhausted: 'capped', stalled: 'capped', failed: 'failed' } as const;

function statusWord(record: StoryRecord): Status {
  if (record.ending?.kind === 'finished') return REPAIR_STATUS[record.repair?.result?.outcome ?? 'failed'];
  if (record.ending) return record.ending.kind;
  if (record.hold?.kind === 'chat' && openQuestions(record).length === 0)
    return currentRound(record).opening === 'follow-up' ? 'fix-requested' : 'working';
  if (record.hold) return ['halt', 'terminated', 'home-gone'].includes(record.hold.kind) ? 'paused' : 'waiting';
  const round = currentRound(record);
  if (round.opening === 'brief' && record.due === 'open') return 'handed-off';
  const gate = openGate(record);
  if (gate) return gate.kind === 'ship' ? 'merge-ready' : awaitedStage(round) ? 'waiting' : stuckStatus(round);
  if (record.due === 'ci') return 'pr-open';
  if (record.due === 'ship' && record.awaiting) return 'waiting';
  if (record.now.stage === 'queued' && !round.built) return 'queued';
  return round.opening === 'follow-up' && !round.built ? 'fix-requested' : 'working';
}

function isUnanswered({ rounds }: StoryRecord): boolean {
  const [before, round] = [rounds.at(-2), rounds.at(-1)];
  return (
    round?.opening === 'follow-up' && round.setback?.cause === 'check' && round.commit?.tree === before?.commit?.tree
  );
}

/** What a person should know before deciding, though it stopped nothing. */
function notesOn(record: StoryRecord): string[] {
  const { checks = [], overruled, ci, owned = [], alteredTests = [] } = currentRound(record);
  const conflicts = [...new Set(record.rounds.flatMap((round) => round.conflicts ?? []))];
  const trouble = record.ending ? undefined : record.github?.pr?.trouble;
  const denied = checks.flatMap((check) => check.denied ?? []);
  const denials = [...new Set(record.rounds.flatMap((round) => round.built?.denials ?? []))];
  return [
    ...checks
      .filter(({ outcome }) => outcome === 'flaky')
      .map(({ name }) => `The check "${name}" is flaky: it both failed and passed on this commit.`),
    ...(record.notShipped && openGate(record)?.kind === 'stuck' ? [record.notShipped] : []),
    ...(isUnanswered(record) ? ['The builder changed nothing in its last follow-up.'] : []),
    ...(denied.length > 0 ? [describeDenied(denied)] : []),
    ...(denials.length > 0 ? [`The builder was denied: ${listed(denials)}`] : []),
    ...(conflicts.length > 0
      ? [`The work has had conflicts${record.github ? '' : ` with ${record.base}`} in: ${listed(conflicts)}`]
      : []),
    ...(alteredTests.length > 0 ? [`It alters existing tests or how they run: ${listed(alteredTests, 10)}`] : []),
    ...(record.epic?.gaps ?? []).map((gap) => `The lead sees a gap: ${gap}`),
    ...(record.epic?.assumptions ?? []).map((assumption) => `The lead assumed: ${assumption}`),
    ...(overruled ? ['A person overruled the review.'] : []),
    ...(ci?.state === 'passed' && ci.rerun ? [`CI is flaky: ${listed(ci.rerun)} failed, and passed on a rerun.`] : []),
    ...(ci?.alsoFailed?.length ? [`CI checks that are not required have failed: ${listed(ci.alsoFailed)}`] : []),
    ...(ci?.state === 'waived'
      ? [ci.names.length === 0 ? 'No CI ran on this commit.' : `A person went on without CI's ${listed(ci.names)}.`]
      : []),
    ...(owned.length > 0
      ? [
          `It changes paths that have code owners: ${listed(owned.map(({ path, owners }) => `${path} (${owners.join(' ')})`))}`,
        ]
      : []),
    ...(trouble ? [trouble] : []),
    ...openQuestions(record).map(({ number, text }) => `Open question ${number}: ${text}`),
    ...(record.ending ? [] : (latestSubmission(record)?.remarks ?? [])),
    ...(openGate(record)?.timeout?.hasPassed ? ['Its gate has timed out. It holds until you decide.'] : []),
    ...notesOnClouds(record),
    ...(record.choice ? [record.choice] : []),
  ];
}

function reasonOf(record: StoryRecord): string | null {
  if (record.hold) return describeHold(record.hold);
  if (record.repair?.result) return record.repair.result.reason;
  if (record.github?.takenBy) return `${record.github.takenBy} has taken the story over.`;
  if (record.github?.pr?.state === 'closed') return 'The pull request was closed on GitHub.';
  if (record.awaiting && !record.stopping) return record.latest;
  return openGate(record)?.reason ?? null;
}

export function statusOf(record: StoryRecord): StoryStatus {
  const gate = openGate(record);
  const spend = spendOf(record);
  const pr = record.github?.pr;
  return {
    ...unbuiltStatus(record.story, record.title, statusWord(record)),
    agent: record.builder,
    mode: record.mode ?? 'local',
    home: record.home?.name,
    link: latestTask(record)?.url ?? null,
    branch: record.branch || null,
    head: latestCommit(record)?.head ?? null,
    worktree: record.worktree,
    pr: pr ? { number: pr.number, url: pr.url } : null,
    cycles: cyclesSpent(record),
    costUsd: spend.costUsd,
    costEstimated: spend.estimated,
    tokens: spend.tokens,
    gate: gate ? { kind: gate.kind, digest: gate.digest, since: gate.since } : null,
    reason: reasonOf(record),
    notes: notesOn(record),
  };
}

/** The command with which a person would most likely move a resting story on. */
export function nextCommand(record: StoryRecord): string {
  if (record.hold && openQuestions(record).length > 0) return `handrail story answer --story ${record.story}`;
  if (record.hold?.kind === 'dependency' && record.epic) return `handrail status ${record.story}`;
  if (record.hold) return commandToLift(record.hold, record.story);
  if (currentRound(record).setback?.cause === 'ci-unsettled') return `handrail status ${record.story}`;
  const awaited = openGate(record) && awaitedStage(currentRound(record));
  if (awaited) return `handrail ${isPaused(awaited.stage.reading) ? 'status' : 'approve'} ${record.story}`;
  if (openGate(record)?.kind === 'question') return `handrail retry ${record.story} --note "your answers"`;
  return `handrail ${openGate(record)?.kind === 'ship' ? 'ship' : 'retry'} ${record.story}`;
}

export function unbuiltStatus(story: string, title: string, status: Status): StoryStatus {
  return {
    story,
    title,
    status,
    agent: null,
    mode: null,
    link: null,
    branch: null,
    head: null,
    worktree: null,
    pr: null,
    cycles: 0,
    costUsd: null,
    costEstimated: false,
    tokens: null,
    gate: null,
    reason: null,
    notes: [],
  };
}
