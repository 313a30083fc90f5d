import { requireAgent } from '../activities/agents/find.ts';
import type { Project } from '../activities/project/project.ts';
import { sharedTerms } from '../activities/project/terms.ts';
import { lessonsFor, readWiki } from '../activities/project/wiki.ts';
import type { Agent } from '../model/agent.ts';
import { chatAgent } from '../model/chat/chat.ts';
import type { Route } from '../model/cloud.ts';
import { HandrailError } from '../model/errors.ts';
import type { Repository } from '../model/record.ts';
import type { Story } from '../model/story.ts';
import type { Terms } from '../model/terms.ts';
import { say } from './output.ts';

export type TermsFor = (story: Story) => Promise<Terms>;

/**
 * Finds the route's builders, or refuses, and returns a function that gives a story its terms.
 * A cloud's environment is checked unless `current` names it, since then the story is there already.
 */
export async function termsOnRoute(
  repository: Repository,
  project: Project,
  route: Route,
  current?: Route,
): Promise<TermsFor> {
  const pages = readWiki(repository, say);
  const about = (story: Story) => ({ story, lessons: lessonsFor(pages, story) || undefined });
  const known = new Map<Agent, ReturnType<typeof sharedTerms>>();
  const termsWith = (builder: Agent) => {
    const terms = known.get(builder) ?? prepare(builder);
    known.set(builder, terms);
    return terms;
  };
  const prepare = async (builder: Agent) => {
    const terms = await sharedTerms(repository, project, builder);
    if (builder.cloud && project.github && (current?.mode !== 'cloud' || current.agent !== builder.name))
      await (await import('./env/ready.ts')).requireEnvironment(repository, project.github, builder.name);
    return terms;
  };

  if (route.agent !== 'auto') {
    const builder =
      route.mode === 'chat'
        ? chatAgent(route.agent)
        : route.mode === 'local'
          ? await requireAgent(project.config, route.agent, 'builder')
          : await (await import('./builder.ts')).requireCloud(project, route.agent);
    const terms = await termsWith(builder);
    return async (story) => ({ ...terms, ...about(story) });
  }
  const choose = await (await import('./builder.ts')).autoChooser(project, route.mode, current);
  return async (story) => {
    const { builder, choice, others } = choose(story);
    say(`${story.id}: ${choice}`);
    const terms = await termsWith(builder).catch((error: unknown) => {
      if (!(error instanceof HandrailError) || others.length === 0) throw error;
      throw new HandrailError(error.kind, `${error.message} Also connected: ${others.join(', ')}`, error.next);
    });
    return { ...terms, choice, ...about(story) };
  };
}
