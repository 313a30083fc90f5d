import { requireAgent } from '../../activities/agents/find.ts';
import { requireCommittedScript } from '../../activities/agents/scripts.ts';
import { readConfigFile } from '../../activities/project/config.ts';
import { loadProject } from '../../activities/project/project.ts';
import { meansFrom } from '../../activities/project/terms.ts';
import { home } from '../../activities/state/home.ts';
import { passedVariables } from '../../model/config.ts';
import { pick } from '../../model/environment.ts';
import { HandrailError } from '../../model/errors.ts';
import { isScheduled } from '../../model/loops/names.ts';
import type { LoopTerms } from '../../model/loops/run.ts';
import { pagersFrom } from '../../model/page.ts';
import type { Repository } from '../../model/record.ts';
import type { LoopFile } from './files.ts';

/** What loops run with: the config, the agent and the variables, as this person's command has them. */
export async function loopTerms(repository: Repository, files: readonly LoopFile[]): Promise<LoopTerms> {
  const project = await loadProject(repository);
  const { config, github, base } = project;
  const isNeeded = files.some(({ loop }) => loop.agent && isScheduled({ loop, terms: { github } }));
  const agent = await requireAgent(config, config.agents.builder, 'builder').catch((error: unknown) => {
    if (isNeeded || !(error instanceof HandrailError)) throw error;
    return undefined;
  });
  if (agent) await requireCommittedScript(repository, project, agent);
  const means = await meansFrom(repository, config, agent ? [agent] : []);
  if (github) means.secrets.push(['GITHUB_TOKEN', github.token]);

  // With its marker the command would take itself for an agent's, and refuse to build.
  const { HANDRAIL_DELEGATED: _, ...env } = means.env;
  const named = [
    ...passedVariables(config),
    config.notify.webhook_env ?? '',
    'GITHUB_API_URL',
    'HANDRAIL_TEMPORAL_CLI',
    'AGENT_LOOP_*',
  ];
  const commandEnv = {
    ...means.gitEnv,
    ...env,
    ...agent?.env,
    ...pick(process.env, named),
    ...(github && { GITHUB_TOKEN: github.token }),
    HANDRAIL_HOME: home,
    HANDRAIL_GIVEN_CONFIG: readConfigFile(repository) ?? '',
  };
  return { ...means, agent, github, base, pagers: pagersFrom(config.notify, process.env), commandEnv };
}
