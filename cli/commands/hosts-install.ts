import { existsSync } from 'node:fs';
import { join } from 'node:path';
import which from 'which';
import { usesHandrail } from '../../activities/chat/checkout.ts';
import { findRepository } from '../../activities/git/repository.ts';
import { installHosts } from '../../activities/hosts/install.ts';
import { withLock } from '../../activities/state/lock.ts';
import { HandrailError } from '../../model/errors.ts';
import { hostSetups, hostsNamed } from '../../model/hosts/hosts.ts';
import { CHAT_HOSTS, type ChatHost } from '../../model/hosts/paths.ts';
import { mainRootOf } from '../../model/place.ts';
import { listed } from '../../model/text.ts';
import { thisCheckout } from '../chat/active.ts';
import { requireNotDelegated } from '../delegation.ts';
import type { Result } from '../output.ts';
import { hostsResult } from '../views/hosts.ts';

const SIGNS: Record<ChatHost, { programs: string[]; paths: string[] }> = {
  claude: { programs: ['claude'], paths: ['CLAUDE.md'] },
  codex: { programs: ['codex'], paths: ['.codex'] },
  cursor: { programs: ['cursor', 'cursor-agent'], paths: ['.cursor/rules'] },
  copilot: { programs: ['copilot'], paths: ['.github/copilot-instructions.md'] },
  amp: { programs: ['amp'], paths: ['.amp'] },
};

export default async function hostsInstall(names: string[], { shared }: { shared?: boolean }): Promise<Result> {
  requireNotDelegated();
  const [repository, checkout] = await Promise.all([findRepository(), thisCheckout()]);
  const hosts = names.length > 0 ? hostsNamed(names) : hostsInUse(checkout.root);
  const { theirOwn, seenByGit, ...outcome } = await withLock(`hosts-${repository.key}`, () =>
    installHosts(repository, checkout, hosts, shared ? 'shared' : 'personal'),
  );
  const installed = hosts.filter((host) => !outcome.problems.some((problem) => problem.host === host));
  const remarks = [
    theirOwn.length > 0 && `These are your own, and stay as they are: ${listed(theirOwn)}`,
    seenByGit.length > 0 &&
      (shared
        ? 'Commit these for the team. Each person needs handrail on their PATH.'
        : `These had to go in files that the team shares, so commit them or leave them changed: ${listed(seenByGit, 20)}`),
    mainRootOf(repository) !== repository.root &&
      `Claude Code and Codex read hooks from the main checkout, so run this in ${mainRootOf(repository)} too.`,
    !usesHandrail(checkout.root) && 'Nothing is guarded until you run: handrail init',
    ...installed.map((host) => hostSetups[host].next),
    installed.length > 0 && `Start a new chat in ${installed.join(', ')}, and name a story.`,
  ].filter((remark) => typeof remark === 'string');
  const result = hostsResult(outcome, 'Nothing needed changing.', remarks.length > 0 ? [remarks.join('\n')] : []);
  return { ...result, json: { hosts: installed, ...Object(result.json) } };
}

function hostsInUse(root: string): ChatHost[] {
  const found = CHAT_HOSTS.filter(
    (host) =>
      SIGNS[host].programs.some((program) => which.sync(program, { nothrow: true })) ||
      SIGNS[host].paths.some((path) => existsSync(join(root, path))),
  );
  if (found.length > 0) return found;
  throw new HandrailError(
    'input',
    'No host was found on PATH or in this repository.',
    `Name those you use: handrail hosts install ${CHAT_HOSTS.join(' ')}`,
  );
}
