import { HandrailError } from '../../model/errors.ts';
import { type DecisionFlags, decide } from '../decision.ts';
import { rejection } from '../gates/choices.ts';
import { handedOff } from '../handed-off.ts';
import type { Result } from '../output.ts';
import { requirePerson } from '../people.ts';

export default async function reject(name: string, flags: DecisionFlags & { note?: string }): Promise<Result> {
  const usage = `reject ${name} --note "what to change"`;
  requirePerson(usage);
  if (!flags.note?.trim()) {
    const next = `Run: handrail ${usage}\nTo drop the story instead: handrail cancel ${name}`;
    throw new HandrailError('input', 'A rejection needs a note, which goes to the builder.', next);
  }
  const record = await handedOff(name, 'anywhere');
  return decide(record, { ...flags, ...(await rejection(record, flags.note)) });
}
