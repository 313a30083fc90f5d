import { remoteOf } from '../activities/git/remote.ts';
import { findRemote, requireRemote } from '../activities/github/access.ts';
import { shareLedger } from '../activities/ledger/share.ts';
import { configIfReadable } from '../activities/project/config.ts';
import type { Repository } from '../model/record.ts';
import { statusOf } from '../model/status.ts';
import { lookNow } from './look-now.ts';

/** Looks at the pull requests first, so that the ledger holds what has become of them. */
export async function shareWithRemote(repository: Repository) {
  const remote = configIfReadable(repository)?.github.remote ?? 'origin';
  await requireRemote(repository, remote);
  const access = await findRemote(repository, remote);
  const stories = (await lookNow(repository, remote)).map((record) => ({ record, status: statusOf(record) }));
  return { stories, remote, ...(await shareLedger(repository, remoteOf(repository, remote, access))) };
}
