import { condition } from '@temporalio/workflow';
import type { Envelope } from '../model/team/requests.ts';
import { watching } from './activities.ts';

/** A home's entry in its team's list. All that it says is in its memo. */
export function teamMember(): Promise<void> {
  return condition(() => false);
}

/** Carries a sealed request to a home, and its sealed answer back. */
export function teamRequest(envelope: Envelope): Promise<string | undefined> {
  return watching.answerTeammate.executeWithOptions({ summary: 'Answer a teammate' }, [envelope]);
}
