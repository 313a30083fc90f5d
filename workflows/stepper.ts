import { CancellationScope, isCancellation, setCurrentDetails } from '@temporalio/workflow';
import type { StoryRef } from '../model/record.ts';
import { asPosition, GOES_ON, type Position } from '../model/steps.ts';
import { type Activities, quick, watching } from './activities.ts';
import { listen } from './signals.ts';

export type StepActivity = {
  [Name in keyof Activities]: Activities[Name] extends (ref: StoryRef, signal: never) => Promise<infer Reported>
    ? Position extends Reported
      ? Name
      : never
    : never;
}[keyof Activities];

/** What does each step. */
type Steps = Partial<Record<Position['next'], StepActivity | (() => Promise<void>)>>;

/** Keeps a workflow's place. Each step reports which is due next, and whether that must wait. */
export class Stepper {
  readonly signals = listen();
  at: Position;

  constructor(
    private readonly ref: StoryRef,
    private readonly start: Position,
  ) {
    this.at = start;
  }

  /** Takes the step that is due, once its wait is over. */
  take(activity: StepActivity): Promise<void> {
    const { wait, result, label } = this.at;
    const run = () => this.run(activity, label);
    return wait ? this.signals.pause(wait.ms, result).then(run) : run();
  }

  /** A step begins as a local activity, which spares the server a task. One that lasts is watched by an ordinary one. */
  async run(activity: StepActivity, summary: string, ...signal: [] | [unknown]): Promise<void> {
    const as = (kind: typeof quick | typeof watching) =>
      kind[activity].executeWithOptions({ summary }, [this.ref, ...signal] as never);
    const reported = await as(quick);
    this.#arrive(reported === GOES_ON ? await as(watching) : reported);
  }

  /** Goes round until the work has ended. If it is cancelled, its runs are stopped and its work is kept. */
  async untilEnded(steps: Steps, renew?: () => Promise<never> | undefined): Promise<string> {
    try {
      while (!this.at.hasEnded) {
        const step = steps[this.at.next];
        // Only a forged result names a step that this workflow does not have.
        if (!step) this.#arrive(undefined);
        else await (renew?.() ?? (typeof step === 'string' ? this.take(step) : step()));
      }
      return this.at.result;
    } catch (error) {
      if (!isCancellation(error)) throw error;
      await CancellationScope.nonCancellable(async () => {
        await watching.stopRun.executeWithOptions({ summary: 'Stop its runs' }, [this.ref]);
        await this.run('close', 'Keep the work on its branch');
      });
      throw error;
    }
  }

  #arrive(reported: unknown): void {
    this.at = asPosition(reported, this.start);
    setCurrentDetails(this.at.wait ? this.at.result : this.at.label);
  }
}
