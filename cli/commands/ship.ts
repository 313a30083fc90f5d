import { HandrailError } from '../../model/errors.ts';
import { type DecisionFlags, decide, requireGate, shipQuestion } from '../decision.ts';
import { storyResult } from '../follow.ts';
import { handedOff } from '../handed-off.ts';
import type { Result } from '../output.ts';
import { requirePerson } from '../people.ts';

export default async function ship(name: string, flags: DecisionFlags): Promise<Result> {
  requirePerson(`ship ${name}`);
  const record = await handedOff(name, 'anywhere');
  if (record.ending?.kind === 'shipped') return storyResult(record);
  const gate = requireGate(record);
  if (gate.kind !== 'ship') {
    throw new HandrailError(
      'blocked',
      `${record.story} is not merge-ready. ${gate.reason}`,
      `Run: handrail status ${record.story}`,
    );
  }
  return decide(record, { ...flags, decision: 'approve', question: shipQuestion(record) });
}
