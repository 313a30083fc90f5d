import { requireAddress } from '../../activities/github/access.ts';
import { configIfReadable, readConfigFile, requireGitHubRemote } from '../../activities/project/config.ts';
import type { Repository } from '../../model/record.ts';
import type { Shared } from '../../model/team/requests.ts';

/** The repository as other homes can find it, if it publishes on GitHub. */
export async function sharedAs(repository: Repository): Promise<Shared | undefined> {
  const config = configIfReadable(repository);
  if (config?.publish !== 'github') return undefined;
  return { address: await requireAddress(repository, config.github.remote), config: readConfigFile(repository) ?? '' };
}

export async function requireShared(repository: Repository): Promise<Shared> {
  requireGitHubRemote(repository, 'Sending a story to another home');
  return (await sharedAs(repository)) as Shared;
}
