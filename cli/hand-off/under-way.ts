import type { Plan } from '../../activities/project/plan.ts';
import { awaitsChat } from '../../model/chat/chat.ts';
import { describeRoute, flagsFor, routeOf } from '../../model/cloud.ts';
import { HandrailError } from '../../model/errors.ts';
import { requireLocal } from '../delegation.ts';
import { say } from '../output.ts';
import type { BuildOptions } from './options.ts';

/** Says what the flags cannot change in stories that are under way, or refuses. Returns those that a chat is to hand over. */
export function reconcileFlags(given: Plan[], options: BuildOptions) {
  const ungated = given.find(
    (plan) => options.gated && plan.action === 'attach' && !plan.record.ending && !plan.record.chain,
  );
  if (ungated)
    throw new HandrailError(
      'blocked',
      `${ungated.id} is already under way without gates.`,
      `To start it afresh, first run: handrail cancel ${ungated.id}`,
    );
  const withChat = given
    .filter((plan) => plan.action === 'attach')
    .filter(({ record }) => awaitsChat(record) && options.route?.mode !== 'chat');
  if (withChat.some(({ record }) => record.chain)) requireLocal(options.route, 'The gated chain');
  const isHandedOver = (plan: Plan) => withChat.some((each) => each === plan);
  for (const notice of given.flatMap((plan) => [
    ...plan.notices,
    ...(isHandedOver(plan) ? [] : ignoredFlags(plan, options)),
  ]))
    say(notice);
  return withChat;
}

function ignoredFlags(plan: Plan, { route, pipeline }: BuildOptions): string[] {
  if (
    plan.action === 'attach' &&
    !plan.record.ending &&
    pipeline &&
    (pipeline === 'forge') !== Boolean(plan.record.forge)
  )
    return [`${plan.id} is already in the other pipeline. To start it afresh, first run: handrail cancel ${plan.id}`];
  if (plan.action !== 'attach' || plan.record.ending || !route || route.mode === 'chat') return [];
  const current = routeOf(plan.record);
  if (route.mode === current.mode && [current.agent, 'auto'].includes(route.agent)) return [];
  return [
    `${plan.id} is already with ${describeRoute(current)}. At a gate, move it with: handrail retry ${plan.id} ${flagsFor(route)}\nTo start it afresh instead, first run: handrail cancel ${plan.id}`,
  ];
}
