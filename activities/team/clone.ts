import { HandrailError } from '../../model/errors.ts';
import { type Address, addressOf, nameOnGitHub, webOrigin } from '../../model/github/address.ts';
import type { Repository } from '../../model/record.ts';
import { git } from '../git/git.ts';
import { fetchBranches, fetchDefaultBranch, remoteOf } from '../git/remote.ts';
import { findRepository } from '../git/repository.ts';
import { requireAccess } from '../github/access.ts';

/** Makes the current folder a clone of the repository, at its base, since the guidance and the wiki are read from files. */
export async function cloneHere(address: Address, remoteName: string, base: string | undefined): Promise<Repository> {
  const url = `${webOrigin(address.api)}/${address.owner}/${address.repo}.git`;
  // This home's token goes only to the GitHub that it was set up for.
  if (nameOnGitHub(addressOf(url, process.env.GITHUB_API_URL)) !== nameOnGitHub(address))
    throw new HandrailError(
      'blocked',
      `It is set up for another GitHub than ${address.api}.`,
      'On that home, set GITHUB_API_URL, then run: handrail team join',
    );
  const place = { path: process.cwd() };
  await git(place, ['init', '--quiet', '--template=']);
  await git(place, ['config', `remote.${remoteName}.url`, url]);
  const repository = await findRepository();
  const remote = remoteOf(repository, remoteName, await requireAccess(repository, remoteName));
  if (base) await fetchBranches(remote, [base]);
  const branch = base ?? (await fetchDefaultBranch(remote)).name;
  await git(remote.place, ['checkout', '--quiet', '--force', '--detach', `refs/remotes/${remoteName}/${branch}`]);
  return repository;
}
