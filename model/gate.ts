import { createHmac, timingSafeEqual } from 'node:crypto';
import { digestOf } from './digest.ts';
import { awaitedStage, chainReason } from './gated/chain.ts';
import { type Decision, type Gate, refOf, type StoryRecord, workflowIdOf } from './record.ts';
import { cyclesSpent, gateKindFor } from './rules.ts';
import { currentRound } from './status.ts';
import { counted } from './text.ts';

/** The gate that follows the current round, bound to the story's text, the commit and the evidence. */
export function nextGate(record: StoryRecord, since: string): Gate {
  const round = currentRound(record);
  const kind = gateKindFor(round);
  const evidence = [round.commit?.head, round.checks, round.ci, round.review, round.setback?.summary];
  const awaited = awaitedStage(round);
  return {
    kind,
    digest: digestOf([
      record.nonce,
      record.storyDigest,
      record.base,
      kind,
      evidence,
      ...(awaited ? [awaited.stage] : []),
    ]),
    since,
    round: record.rounds.length,
    reason: awaited
      ? chainReason(kind, awaited.stage.reading)
      : kind === 'ship'
        ? (record.notShipped ?? null)
        : stuckReason(record),
  };
}

/** Whether a person approved shipping exactly what the record now holds, with its checks passed. */
export function isApproved(record: StoryRecord): boolean {
  const gate = record.gates.at(-1);
  const { kind, digest } = nextGate(record, '');
  return kind === 'ship' && gate?.digest === digest && gate.decided?.decision === 'approve';
}

/** An epic's story joins the epic's branch on its evidence alone. A person approves the whole. */
export function joinsUnasked(record: StoryRecord): boolean {
  return record.partOf !== undefined && !record.partOf.hasFailedToJoin && gateKindFor(currentRound(record)) === 'ship';
}

function stuckReason(record: StoryRecord): string {
  const summary = currentRound(record).setback?.summary ?? 'the checks have not passed';
  const spent = cyclesSpent(record);
  const sentence = summary.replace(/^the /, 'The ').replace(/(?<=^[^\n]*[^.\n])$/, '.');
  return spent > 0 && spent >= record.maxCycles && currentRound(record).setback?.cause !== 'ci-unsettled'
    ? `${sentence}${sentence.includes('\n') ? '\n' : ' '}The cap of ${counted(spent, 'follow-up')} is spent.`
    : sentence;
}

/** The code for one decision at the story's latest gate. */
export function codeFor(key: string, record: StoryRecord, decision: Decision): string {
  const signed = [workflowIdOf(refOf(record)), record.gates.length, record.gates.at(-1)?.digest, decision];
  return createHmac('sha256', key).update(JSON.stringify(signed)).digest('hex');
}

export function sameSecret(given: string, expected: string): boolean {
  return timingSafeEqual(Buffer.from(digestOf(given)), Buffer.from(digestOf(expected)));
}
