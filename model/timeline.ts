import type { Gate, StoryRecord } from './record.ts';
import type { Round } from './round.ts';
import { cyclesSpent } from './rules.ts';
import { counted, listed, oneLine, shortCommit } from './text.ts';

/** What has happened to a hand-off, a line an event. Later events only add lines. */
export function timeline(record: StoryRecord): string[] {
  return record.rounds.flatMap((round, index) => {
    const cycle = cyclesSpent({ rounds: record.rounds.slice(0, index + 1) });
    const decisions = (...kinds: Gate['kind'][]) =>
      record.gates
        .filter((gate) => gate.round === index + 1 && kinds.includes(gate.kind))
        .flatMap(({ decided, overtaken }) =>
          decided ? `${decided.by} decided: ${decided.decision}` : (overtaken ?? []),
        );
    return [
      ...(round.opening === 'follow-up' ? [`follow-up ${cycle} of ${record.maxCycles} goes to the builder`] : []),
      ...(round.opening === 'base-moved' ? [`${record.base} has moved; the merge goes to the builder`] : []),
      ...(round.opening === 'changes-requested' ? ['the requested changes go to the builder'] : []),
      ...(round.opening === 'pushed' ? ["a person's push is judged as a new head"] : []),
      ...(round.planning ? ['a plan is written'] : []),
      ...decisions('plan'),
      ...(round.events ?? []),
      // A repair's attempts all share one round, and its events tell of each.
      ...(record.repair ? [] : eventsOf(round, record.rounds[index - 1], record.github?.pr?.url, decisions('push'))),
      ...decisions('ship', 'stuck', 'question'),
    ].map((line) => oneLine(line, 240));
  });
}

function eventsOf(
  { built, hooks, commit, checks, ci, review, setback }: Round,
  before: Round | undefined,
  url: string | undefined,
  atPushGate: string[],
): string[] {
  const events = [
    built?.claim && `the builder claims: "${oneLine(built.claim, 100)}"`,
    hooks?.mended !== undefined &&
      `the pre-commit hook changed files, and then passed${hooks.mended && ` (${hooks.mended})`}`,
    commit?.diffstat.files &&
      (commit.head === before?.commit?.head
        ? `nothing has changed since ${shortCommit(commit.head)}`
        : `committed ${shortCommit(commit.head)}: ${counted(commit.diffstat.files, 'file')}`),
    checks &&
      setback?.cause !== 'check' &&
      setback?.cause !== 'unchanged' &&
      `checks passed: ${checks.map(({ name }) => name).join(', ')}`,
    ...atPushGate,
    ci?.since && url && `it is on ${url}`,
    ci?.state === 'passed' && `CI passed: ${listed(ci.names)}`,
    review?.verdict === 'merge' && `the reviewer, ${review.reviewer}, finds every criterion met`,
    setback?.summary,
  ];
  return events.filter((event) => typeof event === 'string');
}
