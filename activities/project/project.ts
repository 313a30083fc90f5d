import { type Config, passedVariables } from '../../model/config.ts';
import { CONFIG_PATH } from '../../model/config-path.ts';
import { HandrailError } from '../../model/errors.ts';
import type { Repository, StoryRecord } from '../../model/record.ts';
import { lastSeenBase } from '../../model/status.ts';
import type { GitHubTerms } from '../../model/terms.ts';
import { type Branches, baseIsGone, chooseBase, listBranches } from '../git/repository.ts';
import { loadConfig } from './config.ts';

export interface Project {
  config: Config;
  base: string;
  baseCommit: string;
  github?: GitHubTerms;
}

/** The config and the base, which is fetched if it is on GitHub. A story that is `underWay` keeps its base and its way of publishing. */
export async function loadProject(
  repository: Repository,
  { branches: listed, underWay }: { branches?: Branches; underWay?: StoryRecord } = {},
): Promise<Project> {
  const branches = listed ?? (await listBranches(repository));
  const { config, at } = loadConfig(repository, branches);
  const name = underWay?.base ?? config.base;
  const remote = underWay ? underWay.github?.remote : config.publish === 'github' && config.github.remote;
  if (!remote && underWay && !branches.tips.has(underWay.base)) throw baseIsGone(underWay.base, lastSeenBase(underWay));
  if (!remote)
    return { config, ...chooseBase(branches, name === undefined ? undefined : { name, at: () => at('base') }) };

  const connected = await (await import('../github/connect.ts')).connect(repository, remote, name);
  const leak = passedVariables(config).find((variable) => process.env[variable]?.includes(connected.github.token));
  if (leak) {
    throw new HandrailError(
      'input',
      `${CONFIG_PATH} passes ${leak} to agents' code, and it holds the token with which Handrail pushes and merges.`,
      'Take it off the list. If installs need a token, pass one that can only read packages.',
    );
  }
  return { config, ...connected };
}
