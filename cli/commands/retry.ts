import { HandrailError } from '../../model/errors.ts';
import { unmergedSlices } from '../../model/forge/state.ts';
import { lacksPlan } from '../../model/gated/chain.ts';
import { isAway } from '../../model/record.ts';
import { listed } from '../../model/text.ts';
import { type DecisionFlags, decide, requireGate } from '../decision.ts';
import { type Delegation, routeFrom } from '../delegation.ts';
import { retrial } from '../gates/choices.ts';
import { goOn } from '../go-on.ts';
import { handedOff, requireHere } from '../handed-off.ts';
import type { Result } from '../output.ts';
import { requirePerson } from '../people.ts';

interface Flags extends DecisionFlags, Delegation {
  note?: string;
  mine?: boolean;
  on?: string;
}

export default async function retry(name: string, flags: Flags): Promise<Result> {
  requirePerson(`retry ${name}`);
  if (flags.mine && flags.delegate) {
    throw new HandrailError(
      'input',
      '--mine runs no builder, so it cannot go with --delegate.',
      'Leave one of them out.',
    );
  }
  const record = await handedOff(name, 'anywhere');
  const route = routeFrom({ ...flags, delegate: flags.delegate ?? (flags.local ? record.builder : undefined) });
  if (flags.mine) requireHere(record, '--mine');
  if (isAway(record) && record.hold?.kind === 'home-gone')
    return (await import('../team/move.ts')).moveStory(record, { ...flags, route });
  if (flags.on)
    throw new HandrailError(
      'blocked',
      `${record.story} stays on its home for as long as that answers.`,
      `To start it afresh elsewhere: handrail cancel ${record.story} && handrail build ${record.story} --on ${flags.on}`,
    );
  if (!record.hold) requireGate(record);
  if (flags.mine && record.mode === 'chat')
    throw new HandrailError(
      'input',
      `The work for ${record.story} is in ${record.chat?.checkout}, and not in a worktree of Handrail's.`,
      `Run: handrail retry ${record.story}, then there: handrail story advance`,
    );
  const unmerged = unmergedSlices(record.forge).map(({ plan }) => plan.name);
  if (flags.mine && unmerged.length > 0) {
    const message = `--mine judges the story's own worktree, which lacks these slices: ${listed(unmerged)}.`;
    throw new HandrailError(
      'blocked',
      message,
      `Edit a slice's own worktree, then run: handrail retry ${record.story}`,
    );
  }
  if (flags.mine && lacksPlan(record))
    throw new HandrailError(
      'blocked',
      `${record.story} has no approved plan yet, so there is no work to judge.`,
      `Run: handrail status ${record.story}`,
    );
  const choice = { ...flags, ...(await retrial(record, { ...flags, route })) };
  return record.hold ? goOn(record, record.hold, choice) : decide(record, choice);
}
