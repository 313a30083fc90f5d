import type { StoryRecord } from './record.ts';

export const COUNTERS = {
  stories_begun: 'Hand-offs that began',
  stories_ended: 'Hand-offs that ended',
  agent_runs: 'Runs of agents for stories',
  gates_opened: 'Gates that began to wait for a person',
  gates_decided: 'Decisions at gates',
  setbacks: 'Rounds that did not reach the ship gate',
  spend_microdollars: 'What runs for stories cost, where that is known',
  tokens: 'Tokens that runs for stories used',
};

/** Something that has happened to a hand-off. Every label has a small, fixed set of values. */
export interface Count {
  counter: keyof typeof COUNTERS;
  /** Tells it from the counter's others in this hand-off. */
  key: string;
  labels: Record<string, string>;
  amount: number;
}

/** All that a record adds to the counters so far. */
export function countsOf(record: StoryRecord): Count[] {
  const counts: Count[] = [];
  const add = (counter: Count['counter'], id: string | number, labels: Count['labels'], amount = 1) =>
    counts.push({ counter, key: [counter, id, ...Object.values(labels)].join(' '), labels, amount });

  const kind = (['repair', 'epic', 'forge'] as const).find((each) => record[each]) ?? 'story';
  add('stories_begun', '', { kind });
  if (record.ending) add('stories_ended', '', { kind, ending: record.ending.kind });
  for (const [index, { setback }] of record.rounds.entries())
    if (setback) add('setbacks', index, { cause: setback.cause });
  for (const [index, { kind: gate, decided }] of record.gates.entries()) {
    add('gates_opened', index, { gate });
    if (decided) add('gates_decided', index, { gate, decision: decided.decision });
  }
  for (const { name, agent, spend } of record.runs) {
    if (!agent) continue;
    const labels = { role: agent.role, agent: agent.kind };
    add('agent_runs', name, labels);
    // Temporal's counters hold whole numbers.
    if (spend?.costUsd)
      add('spend_microdollars', name, { ...labels, billing: agent.billing }, Math.round(spend.costUsd * 1e6));
    for (const [type, amount] of Object.entries(spend?.tokens ?? {})) add('tokens', name, { ...labels, type }, amount);
  }
  return counts;
}
