// The two gates that `--gated` adds, as a story's record holds them.
import type { Agent } from '../agent.ts';
import type { Gate, StoryRecord } from '../record.ts';
import type { Round } from '../round.ts';
import type { Verdict } from '../verdict.ts';
import type { NewDecision } from './decisions.ts';
import { type Plan, planText } from './plan.ts';
import { isPaused, type Reading } from './reading.ts';

export interface GatedTerms {
  planner: Agent;
  lead: Agent;
  /** The text that a person picked in `next`. */
  request?: string;
}

export interface Chain {
  request?: string;
  decisions: (NewDecision & { by: string; at: string })[];
  /** A second opinion that has been asked for, and not given yet. */
  opinionFrom?: string;
}

interface Vetted {
  reading?: Reading;
  isApproved?: true;
}

export interface PlanStage extends Vetted {
  plan: Plan;
  storyDigest: string;
  /** A digest of the story and the notes that it was written for. */
  asked: string;
}

export interface PushStage extends Vetted {
  opinions?: ({ agent: string } & (Verdict | { failure: string }))[];
}

/** The stage of the round that waits for its gate. */
export function awaitedStage({
  planning,
  pushing,
  setback,
}: Round): { kind: 'plan' | 'push'; stage: Vetted } | undefined {
  if (setback) return undefined;
  if (planning && !planning.isApproved) return { kind: 'plan', stage: planning };
  return pushing && !pushing.isApproved ? { kind: 'push', stage: pushing } : undefined;
}

export const latestPlanning = ({ rounds }: Pick<StoryRecord, 'rounds'>) =>
  rounds.findLast(({ planning }) => planning)?.planning;

/** An approval holds for the story's text as it then was. */
export function approvedPlan(record: Pick<StoryRecord, 'rounds' | 'storyDigest'>): Plan | undefined {
  const planning = latestPlanning(record);
  return planning?.isApproved && planning.storyDigest === record.storyDigest ? planning.plan : undefined;
}

export const lacksPlan = (record: StoryRecord) => record.chain !== undefined && !approvedPlan(record);

/** What every role of a gated story is told, ahead of people's notes. */
export function chainNotes(record: StoryRecord): string[] {
  const plan = approvedPlan(record);
  const request = record.chain?.request;
  return [
    ...(request ? [`The request, as the person picked it:\n\n${request}`] : []),
    ...(plan ? [`The plan that a person approved. Follow it, and write no decision record:\n\n${planText(plan)}`] : []),
  ];
}

export function chainReason(kind: Gate['kind'], reading: Reading | undefined): string {
  const subject = kind === 'plan' ? 'The plan' : 'The change';
  if (reading?.signal === 'unreadable')
    return `Paused: the project's decisions cannot be read. ${reading.concerns.join(' ')}`;
  if (isPaused(reading))
    return `Paused: ${subject.toLowerCase()} contradicts ${[...new Set(reading?.conflicts.map(({ decision }) => decision))].join(', ')}.`;
  return `${subject} waits for your approval${reading?.signal === 'amber' ? ', and the tech lead has concerns' : ''}.`;
}
