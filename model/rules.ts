import { allPassed } from './check.ts';
import { awaitedStage } from './gated/chain.ts';
import { isPaused, readingLines } from './gated/reading.ts';
import { isCleared } from './github/ci.ts';
import type { Answer, Decision, Gate, Move, StoryRecord } from './record.ts';
import type { Round, Setback } from './round.ts';
import { fenced } from './text.ts';

type History = Pick<StoryRecord, 'rounds' | 'maxCycles'>;

const BUILDER_CAN_MEND: Setback['cause'][] = ['empty', 'scope', 'markers', 'hook', 'secret', 'check', 'ci', 'fix'];
const NOT_THE_WORK: Setback['cause'][] = ['error', 'builder', 'empty', 'unchanged'];

/** The follow-ups sent since the last fresh allowance. */
export function cyclesSpent({ rounds }: Pick<History, 'rounds'>): number {
  const allowance = rounds.findLastIndex(({ opening }) => ['retry', 'resume', 'mine'].includes(opening));
  return rounds.slice(Math.max(allowance, 0)).filter(({ opening }) => opening === 'follow-up').length;
}

export function runsBuilder({ opening, conflicts, isSentBack }: Round): boolean {
  if (opening === 'pushed') return Boolean(conflicts?.length || isSentBack);
  return opening !== 'mine' && opening !== 'resume';
}

/** A setback goes back to the builder while the cap allows. A person's own edits never do. */
export function afterSetback(setback: Setback, history: History): Move {
  const goesBack =
    BUILDER_CAN_MEND.includes(setback.cause) &&
    !(setback.cause === 'ci' && hasGoneBackForCi(history.rounds)) &&
    history.rounds.at(-1)?.opening !== 'mine' &&
    cyclesSpent(history) < history.maxCycles;
  return goesBack ? { opening: 'follow-up', feedback: setback.feedback } : 'gate';
}

/** A CI failure goes back once for each commit. */
function hasGoneBackForCi(rounds: readonly Round[]): boolean {
  const head = rounds.at(-1)?.commit?.head;
  return rounds.slice(0, -1).some(({ commit, setback }) => setback?.cause === 'ci' && commit?.head === head);
}

/** What a builder that changed nothing has left unanswered. Words go back once for each commit; a check can rerun. */
export function ignoredWords(rounds: readonly Round[]): string | undefined {
  const round = rounds.at(-1);
  const before = rounds.at(-2);
  if (!round?.commit || round.commit.tree !== before?.commit?.tree) return undefined;
  if (round.opening === 'reject') return 'your note';
  if (round.opening === 'changes-requested') return 'the requested changes';
  return round.opening === 'follow-up' && before.setback?.cause === 'fix' ? "the reviewer's findings" : undefined;
}

const hasPassed = ({ checks, pushing, ci }: Round) =>
  allPassed(checks) && (!pushing || !!pushing.isApproved) && isCleared(ci);

/** The step after the checks and CI have passed. A review of this commit that let it through still holds. */
export function towardGate({ review, overruled }: Round, hasReviewer: boolean): 'review' | 'gate' {
  return hasReviewer && review?.verdict !== 'merge' && !overruled ? 'review' : 'gate';
}

export function gateKindFor(round: Round): Gate['kind'] {
  const awaited = awaitedStage(round);
  if (awaited) return awaited.kind;
  if (round.setback?.cause === 'question') return 'question';
  return hasPassed(round) && (!round.setback || round.overruled) ? 'ship' : 'stuck';
}

export function stuckStatus(round: Round): 'capped' | 'failed' | 'waiting' {
  if (round.setback?.cause === 'ci-unsettled' || round.setback?.cause === 'question') return 'waiting';
  if (round.setback?.cause === 'unchanged' && round.opening === 'follow-up') return 'capped';
  return !round.setback || NOT_THE_WORK.includes(round.setback.cause) ? 'failed' : 'capped';
}

/** What `approve` means at a gate. Work whose checks have not passed can never be approved into the base. */
export function approvalMeans(
  gate: Gate,
  round: Round,
): 'ship' | 'overrule' | 'waive' | 'retry' | 'pass' | 'supersede' {
  if (gate.kind === 'ship') return 'ship';
  const awaited = awaitedStage(round);
  if (awaited) return isPaused(awaited.stage.reading) ? 'supersede' : 'pass';
  if (round.setback?.cause === 'ci-unsettled' && round.ci?.isWaivable) return 'waive';
  return hasPassed(round) ? 'overrule' : 'retry';
}

/** The builder had finished and what came after it broke, so its work is judged again and not done again. */
export function isOnlyUnjudged(round: Round): boolean {
  return (
    ['error', 'ci-unsettled'].includes(round.setback?.cause ?? '') && (round.built !== undefined || !runsBuilder(round))
  );
}

export function afterDecision(decision: Decision, answer: Partial<Answer>, gate: Gate, round: Round): Move | 'go on' {
  const means = decision === 'approve' ? approvalMeans(gate, round) : decision;
  if (means === 'ship') return 'ship';
  if (means === 'pass' && gate.kind === 'push') return 'go on';
  // A new plan is built, even if the round was only to judge earlier work.
  if (means === 'pass') return runsBuilder(round) ? 'open' : { opening: 'retry' };
  // The new record is part of the change, which is then judged with it.
  if (means === 'supersede') return gate.kind === 'plan' ? 'gate' : { opening: 'resume' };
  // CI may have changed while the story was stuck.
  if (means === 'overrule') return round.ci ? 'ci' : 'gate';
  if (means === 'waive') return 'ci';
  if (answer.mine) return { opening: 'mine' };

  // The decisions are read again, and the work stays as it is.
  if (gate.kind === 'push' && means === 'retry' && !answer.note) return { opening: 'resume' };
  const objections = gate.kind === 'push' && round.pushing?.reading ? readingLines(round.pushing.reading) : [];
  if (objections.length > 0)
    return {
      opening: means === 'reject' ? 'reject' : 'retry',
      feedback: `The tech lead said of your change:\n\n${fenced(objections.join('\n'))}`,
    };

  const feedback = round.setback ? (round.setback.feedback ?? round.feedback) : undefined;
  if (means === 'reject') return { opening: 'reject', feedback };
  if (isOnlyUnjudged(round) && !answer.note) return { opening: round.opening === 'mine' ? 'mine' : 'resume' };
  return { opening: 'retry', feedback };
}
