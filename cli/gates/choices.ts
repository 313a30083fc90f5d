// Each decision at a gate, with the question that a person is asked about it.
import { describeAgent } from '../../model/agent.ts';
import { describeRoute, type Route, routeOf } from '../../model/cloud.ts';
import { HandrailError } from '../../model/errors.ts';
import { awaitedStage } from '../../model/gated/chain.ts';
import { isAway, type StoryRecord } from '../../model/record.ts';
import { approvalMeans } from '../../model/rules.ts';
import { currentRound, latestCommit, openGate } from '../../model/status.ts';
import type { Terms } from '../../model/terms.ts';
import { counted, shortCommit } from '../../model/text.ts';
import { type Choice, requireGate, shipQuestion } from '../decision.ts';

/** Another home works out its story's terms itself. */
async function freshTerms(record: StoryRecord, route?: Route): Promise<Terms | undefined> {
  if (!isAway(record)) return (await import('../fresh-terms.ts')).freshTerms(record, route);
  await (await import('../team/decide.ts')).announceRenewal(record);
  return undefined;
}

const builderOf = (record: StoryRecord, terms: Terms | undefined, route = routeOf(record)) =>
  terms ? describeAgent(terms.builder) : `${describeRoute(route)} on ${record.home?.name}`;

export async function approval(record: StoryRecord): Promise<Choice> {
  const { story, github } = record;
  const gate = requireGate(record);
  const means = approvalMeans(gate, currentRound(record));
  if (means === 'supersede') {
    const isRed = awaitedStage(currentRound(record))?.stage.reading?.signal === 'red';
    const ways = isRed
      ? `To supersede that decision: handrail approve ${story} --supersede`
      : `Mend that on ${record.base}, then run: handrail retry ${story}`;
    throw new HandrailError(
      'blocked',
      gate.reason ?? '',
      `${ways}\nTo send it back: handrail reject ${story} --note "…"`,
    );
  }
  const head = shortCommit(latestCommit(record)?.head ?? '');
  const question = {
    ship: shipQuestion(record),
    pass:
      gate.kind === 'plan'
        ? 'Build it to this plan?'
        : github
          ? `Push ${head} to ${github.remote}?`
          : `Let ${head} go on toward shipping?`,
    overrule: 'The checks passed and the review did not. Overrule it, and move on to the ship gate?',
    waive: 'CI has not passed, and the branch does not require it. Go on without it?',
    retry:
      gate.kind === 'question'
        ? 'Let the lead decide these itself?'
        : 'This cannot ship as it is. Go on with a fresh allowance of follow-ups?',
  }[means];
  return {
    decision: 'approve',
    question,
    terms: means === 'retry' && !record.home ? await freshTerms(record) : undefined,
  };
}

export async function rejection(record: StoryRecord, note: string): Promise<Choice> {
  const { kind } = requireGate(record);
  const terms = await freshTerms(record);
  const question =
    kind === 'plan' ? 'Have the plan rewritten, with your note?' : `Send your note to ${builderOf(record, terms)}?`;
  return { decision: 'reject', question, note, terms };
}

export async function retrial(
  record: StoryRecord,
  { note, mine, route }: { note?: string; mine?: boolean; route?: Route },
): Promise<Choice> {
  const terms = await freshTerms(record, route);
  const kind = openGate(record)?.kind;
  const choice = { decision: 'retry', note, mine, terms, route } as const;
  if (kind === 'question')
    return { ...choice, question: note ? 'Send your answers to the lead?' : 'Let the lead decide these itself?' };
  if (mine) return { ...choice, question: `Commit, check and review what is in ${record.worktree ?? record.branch}?` };
  if ((kind === 'plan' || kind === 'push') && !note)
    return { ...choice, question: 'Read it against the decisions as they are now?' };
  const allowance = counted(terms?.config.review.max_cycles ?? record.maxCycles, 'follow-up');
  return {
    ...choice,
    question: `Go on with ${builderOf(record, terms, route)}, and a fresh allowance of ${allowance}?`,
  };
}
