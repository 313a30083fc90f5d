import { continueAsNew, workflowInfo } from '@temporalio/workflow';
import type { StoryRef } from '../model/record.ts';
import { START } from '../model/steps.ts';
import { runForge } from './forge.ts';
import { type StepActivity, Stepper } from './stepper.ts';

const GATES = new Map<unknown, StepActivity>([
  ['plan', 'openPlanGate'],
  ['push', 'openPushGate'],
  ['ship', 'openShipGate'],
]);

/**
 * Builds a story until it ships or is cancelled. Each step reports which is due next, by the rules in model/rules.ts.
 *
 *   open ─▶ [plan ▶ gate] ─▶ build ─▶ commit ─▶ check ─▶ [vet ▶ gate] ─▶ publish ─▶ ci ─▶ review ─▶ gate ─▶ ship
 *     ▲                                           │                                  │       │
 *     └───────────────────────────────────────────┴──── follow-up, up to the cap ────┴───────┘
 *                                                       then the stuck gate
 */
export function story(ref: StoryRef): Promise<string> {
  const steps = new Stepper(ref, START);

  const buildWithForge = async () => {
    await steps.take('steerForge');
    if (steps.at.next === 'forge' && !steps.at.wait) await runForge(ref);
  };

  const waitForPerson = async () => {
    // A gate that times out is only looked at again.
    const signal = await steps.signals.next(steps.at.wait?.ms);
    await (signal ? steps.run('decide', "Verify a person's decision", signal) : steps.run('look', 'Look again'));
  };

  // A busy pull request adds to the history for as long as it is open. The record says where to go on.
  const renew = () =>
    workflowInfo().continueAsNewSuggested && steps.signals.areRead() ? continueAsNew<typeof story>(ref) : undefined;

  return steps.untilEnded(
    {
      open: 'openRound',
      plan: 'plan',

      // It is built by one agent, by Forge, or as an epic by stories of its own.
      'set-up': 'setUp',
      build: 'build',
      forge: buildWithForge,
      lead: 'lead',
      stories: 'followStories',

      hooks: 'hooks',
      commit: 'commit',
      check: 'check',

      // With --gated, a tech lead reads the change before the push gate.
      vet: 'vet',
      opinion: 'opinion',

      publish: 'publish',
      ci: 'ci',
      review: 'review',

      gate: () => steps.take(GATES.get(steps.at.gate) ?? 'openStuckGate'),
      decide: waitForPerson,
      ship: 'ship',
      close: 'close',
    },
    renew,
  );
}
