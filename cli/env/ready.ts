import { readResults } from '../../activities/agentenv/files.ts';
import { planEnvironment, requireApplied } from '../../activities/agentenv/plan.ts';
import { requirePublished } from '../../activities/agentenv/published.ts';
import { remoteOf } from '../../activities/git/remote.ts';
import { hostNamed, targetsFor } from '../../model/agentenv/hosts.ts';
import { statusesOf } from '../../model/agentenv/status.ts';
import { HandrailError } from '../../model/errors.ts';
import type { Repository } from '../../model/record.ts';
import type { GitHubTerms } from '../../model/terms.ts';
import { say } from '../output.ts';
import { verificationResult } from '../views/verification.ts';
import { verify } from './verification.ts';

/** A cloud's machine must be proved, and described on the default branch, before a task is paid for. */
export async function requireEnvironment(repository: Repository, github: GitHubTerms, name: string): Promise<void> {
  let plan = await planEnvironment(repository);
  const host = hostNamed(name, plan.spec);
  requireApplied(plan, [host]);
  const statusNow = () => statusesOf(plan, readResults(repository)).find((each) => each.host === host);
  if (statusNow()?.state !== 'verified') {
    say(`Verifying the environment for ${host} first, since ${statusNow()?.reason}.`);
    const verification = await verify(repository, plan, targetsFor([host]), {}).catch((error: unknown) => {
      if (!(error instanceof HandrailError)) throw error;
      throw new HandrailError('blocked', error.message, error.next.replace('<host>', host));
    });
    say(verificationResult(verification).text);
    // An agent may have amended the spec.
    plan = await planEnvironment(repository);
    if (statusNow()?.state !== 'verified')
      throw new HandrailError(
        'blocked',
        `The environment for ${host} is not verified, so nothing was handed off.`,
        `Mend it, and run this again. To prove it in the cloud itself: handrail env probe ${host}`,
      );
  }
  await requirePublished(repository, plan, host, remoteOf(repository, github.remote, github));
}
