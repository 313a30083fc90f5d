import { requireMembership } from '../../activities/team/state.ts';
import type { Result } from '../output.ts';
import { requirePerson } from '../people.ts';

export default async function teamKey(): Promise<Result> {
  requirePerson('team key');
  const { key } = requireMembership();
  return { json: { key }, text: key };
}
