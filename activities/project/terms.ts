import { join } from 'node:path';
import type { Agent } from '../../model/agent.ts';
import type { Config } from '../../model/config.ts';
import { gitEnvironment, pick, runEnvironment } from '../../model/environment.ts';
import { filled, membersOf, seatsFor } from '../../model/forge/crew.ts';
import { withoutBlock } from '../../model/hosts/block.ts';
import { pagersFrom } from '../../model/page.ts';
import { abridge } from '../../model/prompts/brief.ts';
import type { Repository } from '../../model/record.ts';
import { hasSecretName, secretsIn } from '../../model/secrets.ts';
import type { Means, Terms } from '../../model/terms.ts';
import { chooseReviewer, requireAgent } from '../agents/find.ts';
import { requireCommittedScript } from '../agents/scripts.ts';
import { readGitPrograms } from '../git/user-settings.ts';
import { findSandbox } from '../sandbox/find.ts';
import type { Project } from './project.ts';
import { readText } from './text-file.ts';

/** How to run things for this command, with its own PATH and variables. */
export async function meansFrom(repository: Repository, config: Config, agents: readonly Agent[]): Promise<Means> {
  const [sandbox, programs] = await Promise.all([findSandbox(repository, config), readGitPrograms(repository)]);
  return {
    config,
    env: runEnvironment(process.env, config.worktree.env),
    gitEnv: gitEnvironment(process.env),
    ...programs,
    sandbox,
    secrets: secretsOf(config, agents),
  };
}

/** The terms that this command's stories share. */
export async function sharedTerms(
  repository: Repository,
  project: Project,
  builder: Agent,
): Promise<Omit<Terms, 'story'>> {
  const { config, github } = project;
  const pagers = pagersFrom(config.notify, process.env);
  const reviewer = await chooseReviewer(config, builder);
  const agents = [builder, reviewer ?? []].flat();
  for (const agent of agents) await requireCommittedScript(repository, project, agent);
  const guidance = abridge(withoutBlock(readText(join(repository.root, 'AGENTS.md')) ?? '', 'markdown'));
  const means = await meansFrom(repository, config, agents);
  if (github) means.secrets.push(['GITHUB_TOKEN', github.token]);
  return { ...means, builder, reviewer, guidance, pagers, github, givenConfig: process.env.HANDRAIL_GIVEN_CONFIG };
}

/** The same terms, with an agent and a model for each of Forge's stages and for an epic's lead. */
export async function withCrew(repository: Repository, project: Project, terms: Terms): Promise<Terms> {
  const { config, builder, secrets } = terms;
  const seats = seatsFor(config, process.env, builder.name);
  const agents = new Map([builder, terms.reviewer ?? []].flat().map((agent) => [agent.name, agent]));
  for (const { agent: name } of membersOf(seats)) {
    if (agents.has(name)) continue;
    const agent = await requireAgent(config, name, 'agent of a stage');
    await requireCommittedScript(repository, project, agent);
    agents.set(name, agent);
  }
  return { ...terms, crew: filled(seats, agents), secrets: [...secrets, ...secretsOf(config, [...agents.values()])] };
}

export function secretsOf(config: Config, agents: readonly Agent[]) {
  const passed = [config.worktree.env, ...agents.map(({ name }) => config.agent[name]?.env ?? [])].flat();
  const keys = agents.flatMap(({ env }) => Object.keys(env).filter(hasSecretName));
  return secretsIn(pick(process.env, [...passed, ...keys]));
}
