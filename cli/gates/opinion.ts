import { readyAgents, requireAgent } from '../../activities/agents/find.ts';
import { secretsOf } from '../../activities/project/terms.ts';
import { readTerms, reread } from '../../activities/state/records.ts';
import { HandrailError } from '../../model/errors.ts';
import { refOf, type StoryRecord } from '../../model/record.ts';
import { isAtRest, openGate } from '../../model/status.ts';
import type { Terms } from '../../model/terms.ts';
import { askWorker } from '../../workers/request-client.ts';
import { follow } from '../follow.ts';
import { say } from '../output.ts';

/** Asks another agent than the builder to read the change, and waits until the push gate is open again. */
export async function askOpinion(record: StoryRecord, name?: string): Promise<StoryRecord> {
  const { story } = record;
  if (openGate(record)?.kind !== 'push')
    throw new HandrailError(
      'blocked',
      `A second opinion is for the push gate, and ${story} does not wait there.`,
      `Run: handrail status ${story}`,
    );
  const { config, builder, gated } = readTerms(refOf(record)) as Terms;
  const others = name ? [name] : (await readyAgents(config)).filter((each) => each !== builder.name);
  const chosen = others.find((each) => each !== gated?.lead.name) ?? others[0];
  if (!chosen || chosen === builder.name)
    throw new HandrailError(
      'blocked',
      `A second opinion needs another agent than ${builder.name}, which built it.`,
      'See which are ready: handrail doctor',
    );
  const agent = await requireAgent(config, chosen, 'reviewer');
  await askWorker('askOpinion', { ref: refOf(record), agent, secrets: secretsOf(config, [agent]) }, say);
  const until = (now: StoryRecord) => isAtRest(now) && !(now.chain?.opinionFrom && openGate(now));
  return (await follow([reread(record)], { until }))[0] ?? record;
}
