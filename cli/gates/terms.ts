import { requireAgent } from '../../activities/agents/find.ts';
import { requireCommittedScript } from '../../activities/agents/scripts.ts';
import type { Project } from '../../activities/project/project.ts';
import { secretsOf } from '../../activities/project/terms.ts';
import { readRecord } from '../../activities/state/records.ts';
import { HandrailError } from '../../model/errors.ts';
import type { Repository } from '../../model/record.ts';
import type { Terms } from '../../model/terms.ts';
import { say } from '../output.ts';
import { canAsk } from '../people.ts';

/** The builder plans, and the reviewer is the tech lead. A chat's story takes the configured builder for what it lacks. */
export async function withGates(
  repository: Repository,
  project: Project,
  terms: Terms,
  request?: string,
): Promise<Terms> {
  const { config, builder, reviewer, secrets } = terms;
  const planner = builder.isChat ? await requireAgent(config, config.agents.builder, 'drafter') : builder;
  if (builder.isChat) await requireCommittedScript(repository, project, planner);
  return {
    ...terms,
    gated: { planner, lead: reviewer ?? planner, request },
    secrets: [...secrets, ...secretsOf(config, [planner])],
  };
}

/** Cancelling a gated story and starting it again sheds its gates only if a person does it. */
export function gatesKept({ key }: Repository, story: string, canBeGated: boolean): { request?: string } | undefined {
  const earlier = readRecord(key, story);
  if (!earlier?.chain || earlier.ending?.kind !== 'cancelled' || canAsk()) return undefined;
  if (!canBeGated)
    throw new HandrailError(
      'blocked',
      `${story} was gated, and this would drop its gates.`,
      'A person runs this, in a terminal.',
    );
  say(`${story} was gated, and stays so.`);
  return earlier.chain;
}
