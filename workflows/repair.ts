import type { StoryRef } from '../model/record.ts';
import { Stepper } from './stepper.ts';

/** Runs a check, and has an agent mend the code, until it passes, stalls or has used its attempts. */
export function repair(ref: StoryRef): Promise<string> {
  const steps = new Stepper(ref, { next: 'probe', label: 'Check the snapshot', result: '' });
  return steps.untilEnded({ probe: 'probe', mend: 'mend', close: 'close' });
}
