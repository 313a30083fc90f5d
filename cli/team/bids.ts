import type { Project } from '../../activities/project/project.ts';
import { requireMembership } from '../../activities/team/state.ts';
import { HandrailError, messageOf } from '../../model/errors.ts';
import type { Repository } from '../../model/record.ts';
import { suggest } from '../../model/suggest.ts';
import type { Manner, Offer, Shared } from '../../model/team/requests.ts';
import { ANY, type Member } from '../../model/team/team.ts';
import { oneLine } from '../../model/text.ts';
import { indented, say } from '../output.ts';
import { askHome, SilentHome, teamMembers } from './ask.ts';
import { offerFor } from './take-stories.ts';

export interface Sending extends Manner {
  repository: Repository;
  project: Project;
  shared: Shared;
  /** A home's name, or `any`. */
  on: string;
}

export type Bid = Offer & { home: Member };

/** A home bids once it has the repository and the agents. */
export async function gatherBids({
  repository,
  project,
  shared,
  on,
  route,
  pipeline,
}: Sending): Promise<Map<string, Bid>> {
  const { id: self } = requireMembership();
  const members = await teamMembers();
  const named = members.filter(({ name, takesStories }) => (on === ANY ? takesStories : name === on.toLowerCase()));
  if (named.length === 0) throw noSuchHome(on, members);
  const { worktree, agent, agents } = project.config;
  const passed = [worktree, agent[route?.agent ?? agents.builder], agent[agents.reviewer]].flatMap(
    (each) => each?.env ?? [],
  );
  const needs = passed.filter((name) => process.env[name] !== undefined);
  const refusals: HandrailError[] = [];
  const bids = await Promise.all(
    named.map(async (home) => {
      try {
        if (home.id === self) return { home, ...(await offerFor(repository, { route, pipeline })) };
        return { home, ...(await askHome(home, 'offer', { ...shared, route, pipeline, needs })) };
      } catch (error) {
        if (!(error instanceof HandrailError)) throw error;
        refusals.push(
          home.id === self
            ? new HandrailError(error.kind, `On ${home.name}: ${error.message}`, error.next)
            : withRemedy(home, error),
        );
        return [];
      }
    }),
  ).then((all) => all.flat());
  if (bids.length === 0) {
    if (refusals.length === 1) throw refusals[0];
    throw new HandrailError(
      'blocked',
      `No home can take it:\n${indented(refusals.map(messageOf).join('\n'))}`,
      'Run: handrail team list',
    );
  }
  for (const refusal of refusals) say(`A home is passed over. ${refusal.message}`);
  return new Map(bids.map((bid) => [bid.home.id, bid]));
}

/** Its advice is written for someone at that machine. */
function withRemedy({ name }: Member, error: HandrailError): HandrailError {
  if (error instanceof SilentHome) return error;
  const next = `${error.next}\nThat is for ${name}, where new variables and tokens count after: handrail team join`;
  return new HandrailError(error.kind, error.message, next);
}

function noSuchHome(on: string, members: Member[]): HandrailError {
  if (on === ANY)
    return new HandrailError(
      'blocked',
      'No home in the team takes stories.',
      'On one that should, run: handrail team join --stories',
    );
  const names = members.map(({ name }) => name);
  const meant = suggest(on, names);
  return new HandrailError(
    'input',
    `The team has no home "${oneLine(on, 60)}".`,
    meant
      ? `Did you mean "${meant}"? See them all with: handrail team list`
      : `Use one of: ${[...names, ANY].join(', ')}`,
  );
}
