import type { MetricMeter } from '@temporalio/common';
import type { MetricsExporterConfig } from '@temporalio/worker';
import { changes, type LiveStory } from '../activities/story/live-story.ts';
import { steps } from '../activities/story/step.ts';
import { COUNTERS, countsOf } from '../model/metrics.ts';
import type { StoryRecord } from '../model/record.ts';

const STEP_DURATION = 'handrail_step_duration_seconds';
/** A commit takes milliseconds, and an agent up to an hour. */
const STEP_BUCKETS = [0.01, 0.05, 0.25, 1, 5, 15, 60, 300, 900, 3600];

export function prometheusAt(bindAddress: string): MetricsExporterConfig {
  return {
    prometheus: {
      bindAddress,
      countersTotalSuffix: true,
      useSecondsForDurations: true,
      histogramBucketOverrides: { [STEP_DURATION]: STEP_BUCKETS },
    },
  };
}

/** Counts what each save adds to a story's record. What `earlier` records hold was counted by an earlier worker. */
export function countWork(meter: MetricMeter, earlier: readonly StoryRecord[]): void {
  const durations = meter.createHistogram(STEP_DURATION, 'float', undefined, 'Steps, and how long each took');
  steps.on('ends', ({ step, ms }) => durations.record(ms / 1000, { step }));

  const counters = new Map(
    Object.entries(COUNTERS).map(([name, about]) => [name, meter.createCounter(`handrail_${name}`, undefined, about)]),
  );
  const amountsIn = (record: StoryRecord) => new Map(countsOf(record).map(({ key, amount }) => [key, amount]));
  const inherited = new Map(earlier.map((record) => [record.nonce, amountsIn(record)]));
  const counted = new WeakMap<LiveStory, Map<string, number>>();
  changes.on('saved', (story) => {
    const amounts = counted.get(story) ?? inherited.get(story.record.nonce) ?? new Map<string, number>();
    counted.set(story, amounts);
    for (const { counter, key, labels, amount } of countsOf(story.record)) {
      const added = amount - (amounts.get(key) ?? 0);
      if (added <= 0) continue;
      amounts.set(key, amount);
      counters.get(counter)?.add(added, labels);
    }
  });
}
