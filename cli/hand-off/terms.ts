import { requireIdentity, requireLfsIfUsed } from '../../activities/git/requirements.ts';
import { requireDependencies } from '../../activities/project/dependencies.ts';
import type { Project } from '../../activities/project/project.ts';
import { withCrew } from '../../activities/project/terms.ts';
import { readRecord } from '../../activities/state/records.ts';
import type { Agent } from '../../model/agent.ts';
import type { Route } from '../../model/cloud.ts';
import { HandrailError } from '../../model/errors.ts';
import type { Repository } from '../../model/record.ts';
import type { Story } from '../../model/story.ts';
import type { Terms } from '../../model/terms.ts';
import { gatesKept, withGates } from '../gates/terms.ts';
import { say } from '../output.ts';
import { termsOnRoute } from '../story-terms.ts';
import type { BuildOptions } from './options.ts';

export const isForged = (story: Story, route: Route, { epic, pipeline }: BuildOptions) =>
  !epic && route.mode === 'local' && (pipeline ?? (story.isComplex && 'forge')) === 'forge';

/** Refuses at once what no story could start with. `admit` then refuses stories, or puts their terms in `terms`. */
export async function admission(
  repository: Repository,
  project: Project,
  route: Route,
  options: BuildOptions & { command: string },
) {
  const [termsFor] = await Promise.all([
    termsOnRoute(repository, project, route),
    requireIdentity(repository),
    requireLfsIfUsed(repository, project.baseCommit),
  ]);
  const terms = new Map<string, Terms>();
  const crewed = new Map<Agent, Terms>();
  const admit = async (stories: Story[]) => {
    for (const story of stories) requireOutsideEpics(repository, story, options);
    await requireDependencies(repository, stories, options.command);
    for (const story of stories) {
      const plain = await termsFor(story);
      if (story.isComplex && route.mode === 'cloud' && !options.pipeline)
        say(`${story.id} is marked complex, but Forge runs only on this machine. The cloud builds it in one piece.`);
      if ((options.epic || isForged(story, route, options)) && !crewed.has(plain.builder))
        crewed.set(plain.builder, await withCrew(repository, project, plain));
      const own = { ...(crewed.get(plain.builder) ?? plain), story, choice: plain.choice, lessons: plain.lessons };
      const gated = options.gated ?? gatesKept(repository, story.id, !options.epic && route.mode !== 'cloud');
      terms.set(story.id, gated ? await withGates(repository, project, own, gated.request) : own);
    }
  };
  return { admit, terms };
}

function requireOutsideEpics({ key }: Repository, { id, epic }: Story, options: BuildOptions): void {
  const record = readRecord(key, epic ?? id);
  if (!record?.epic || options.epic || (epic && record.ending?.kind === 'shipped')) return;
  const message = epic ? `${id} is built on the branch of its epic, ${epic}.` : `${id} is an epic.`;
  throw new HandrailError('blocked', message, `Run: handrail epic ${record.story}`);
}
