import { findRepository } from '../../activities/git/repository.ts';
import { isInTeam, requireMembership } from '../../activities/team/state.ts';
import { HandrailError } from '../../model/errors.ts';
import { type Delegation, requireLocal, requireNotDelegated, routeFrom } from '../delegation.ts';
import { exitFor, storyResult } from '../follow.ts';
import type { Pipeline } from '../hand-off/options.ts';
import { buildStories } from '../hand-off.ts';
import type { Result } from '../output.ts';
import { requireNoAgent } from '../people.ts';
import { storyIdsFor } from '../story-ids.ts';

import { storyTable } from '../views/story-table.ts';

interface Flags extends Delegation {
  goal?: string;
  pipeline?: Pipeline;
  detach?: boolean;
  yes?: boolean;
  gated?: boolean;
  on?: string;
}

export default async function build(
  names: string[],
  { goal, detach, yes, pipeline, gated, on, ...delegation }: Flags,
): Promise<Result> {
  requireNotDelegated();
  if ((goal === undefined) === (names.length === 0)) {
    const next = 'Run: handrail build <story>, or: handrail build --goal "what you want"';
    throw new HandrailError(
      'input',
      goal === undefined ? 'No story is named.' : 'Give stories or a goal, and not both.',
      next,
    );
  }
  const route = routeFrom(delegation);
  if (pipeline === 'forge') requireLocal(route, 'Forge');
  if (gated) requireLocal(route, 'The gated chain');
  if (on !== undefined) {
    // An agent could have loosened the config that goes with the story.
    requireNoAgent(`build ${names.join(' ')} --on ${on}`);
    requireMembership();
  }
  if (gated && on !== undefined)
    throw new HandrailError(
      'input',
      'The gated chain runs only in the checkout that starts it.',
      'Leave out --on or --gated.',
    );
  const repository = await findRepository();
  const drafted =
    goal === undefined ? undefined : await (await import('../goal.ts')).storyFromGoal(repository, goal, { route, yes });
  const ids = drafted ? [drafted.id] : await storyIdsFor(repository, names);
  const start = isInTeam() ? (await import('../team/build.ts')).buildInTeam : buildStories;
  const options = {
    on,
    route,
    yes,
    detach,
    pipeline,
    gated: gated ? {} : undefined,
    runs: drafted?.runs,
  };
  const stories = await start(repository, ids, options);

  const statuses = stories.map(({ status }) => status);
  const json = names.length > 1 ? statuses : statuses[0];
  const only = stories.length === 1 ? stories[0]?.record : undefined;
  if (only) return { ...storyResult(only), json };
  const hint = statuses.some(({ gate }) => gate) ? '\n\nTo decide about them: handrail inbox' : '';
  return { json, text: storyTable(stories) + hint, exit: Math.max(...stories.map(exitFor)) };
}
