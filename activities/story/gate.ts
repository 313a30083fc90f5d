import * as z from 'zod';
import { codeFor, joinsUnasked, nextGate, sameSecret } from '../../model/gate.ts';
import { awaitedStage } from '../../model/gated/chain.ts';
import { afterSuperseding } from '../../model/gated/reading.ts';
import { reopened, withWaiver } from '../../model/github/ci.ts';
import { termsInRecord, withToken } from '../../model/hand-off.ts';
import type { StoryRef } from '../../model/record.ts';
import { DECISIONS } from '../../model/record.ts';
import { afterDecision, approvalMeans } from '../../model/rules.ts';
import { currentRound, openGate as gateNowOpen } from '../../model/status.ts';
import { homeKey } from '../state/home.ts';
import { readAnswer } from '../state/records.ts';
import { towardPublishing } from './check.ts';
import { writeLedger } from './ledger.ts';
import { page } from './page.ts';
import { takeStep } from './step.ts';

const signalSchema = z.object({ decision: z.enum(DECISIONS), code: z.string() });

export const openGate = (ref: StoryRef) =>
  takeStep(ref, 'gate', async (story) => {
    const { record } = story;
    if (joinsUnasked(record)) return { next: 'ship', result: `It is ready to join ${record.base}.` };
    const gate = nextGate(record, new Date().toISOString());
    if (record.chain) gate.timeout = { at: new Date(Date.now() + story.terms.config.gated.gate_timeout).toISOString() };
    const waiting = { ...record, gates: [...record.gates, gate] };
    await writeLedger(waiting);
    if (!record.stopping) page(story, waiting, `gate ${waiting.gates.length}`);
    record.gates.push(gate);
    return { next: 'decide', result: gate.reason ?? 'Merge-ready.' };
  });

/** Takes the first decision whose code fits the open gate. Any other signal changes nothing. */
export const decide = (ref: StoryRef, signal: unknown) =>
  takeStep(ref, 'decide', async (story) => {
    const { record } = story;
    const gate = gateNowOpen(record);
    const { decision, code = '' } = signalSchema.safeParse(signal).data ?? {};
    if (!gate || !decision || !sameSecret(code.trim(), codeFor(homeKey(), record, decision))) {
      return { next: 'decide', result: 'Ignored: the signal holds no valid code for this gate.' };
    }

    const answer = readAnswer(ref, record.gates.length, decision);
    const round = currentRound(record);
    const means = decision === 'approve' && approvalMeans(gate, round);
    const awaited = awaitedStage(round);
    if (means === 'supersede' && !(answer?.supersede && awaited?.stage.reading?.signal === 'red'))
      return { next: 'decide', result: 'Ignored: no approval passes a paused gate.' };
    const move = afterDecision(decision, answer ?? {}, gate, round);
    // A signing agent's socket may have moved since the hand-off.
    if (answer)
      story.setTerms(answer.terms ?? { ...withToken(story.terms, answer.githubToken), gitEnv: answer.gitEnv });
    Object.assign(record, termsInRecord(story.terms), { notShipped: undefined });
    gate.decided = { decision, by: answer?.by ?? 'unknown', at: new Date().toISOString(), note: answer?.note };
    record.chain = story.terms.gated && { decisions: [], ...record.chain, opinionFrom: undefined };
    if (means === 'pass' && awaited) awaited.stage.isApproved = true;
    if (means === 'supersede' && awaited?.stage.reading && answer?.supersede) {
      record.chain?.decisions.push({ ...answer.supersede, by: gate.decided.by, at: gate.decided.at });
      awaited.stage.reading = afterSuperseding(awaited.stage.reading, answer.supersede.path);
    }
    const next = move === 'go on' ? towardPublishing(story) : move;
    if (means === 'overrule') Object.assign(round, { ci: round.ci && reopened(round.ci), overruled: true });
    if (means === 'waive') Object.assign(round, { ci: round.ci && withWaiver(round.ci), setback: undefined });
    story.show(next === 'ship' ? 'shipping' : 'starting');
    // The next gate, or the end, puts the decision in the ledger too, should this write be cut short.
    setImmediate(() => writeLedger(record));
    return { next, result: `${gate.decided.by} decided: ${decision}.` };
  });
