import { join, relative } from 'node:path';
import { passedVariables } from '../../model/config.ts';
import { HandrailError } from '../../model/errors.ts';
import { withBlock, withoutBlock } from '../../model/hosts/block.ts';
import { SIGNATURE } from '../../model/hosts/host-file.ts';
import { filesOf, hostSetups } from '../../model/hosts/hosts.ts';
import { CHAT_HOSTS, type ChatHost } from '../../model/hosts/paths.ts';
import { mainRootOf } from '../../model/place.ts';
import type { Repository } from '../../model/record.ts';
import { isWithin } from '../../model/sandbox.ts';
import type { Checkout } from '../chat/checkout.ts';
import { entries, git } from '../git/git.ts';
import { configIfReadable } from '../project/config.ts';
import { writeChanges } from '../project/write-files.ts';
import { realPath } from '../sandbox/paths.ts';
import { add, type Planned, planAdding, planRemoving, readHostFile, takeBack } from './files.ts';
import { guardedHooks, installGitHooks, removeGitHook } from './git-hooks.ts';
import { allManifests, type Manifest, readManifest, writeManifest } from './manifest.ts';
import { setupFor } from './setup.ts';

export interface Outcome {
  changed: string[];
  /** The hosts that were left alone, and why. */
  problems: { host: ChatHost; error: string; next: string }[];
}

const HOSTS_FILES = [
  '.claude',
  '.codex',
  '.cursor',
  '.github',
  '.vscode',
  '.amp',
  '.agents',
  '.husky',
  '.mcp.json',
  '*.md',
];

async function setupsFor(repository: Repository, checkout: Checkout) {
  const tracked = new Set(entries(await git({ path: checkout.root }, ['ls-files', '-z', '--', ...HOSTS_FILES])));
  const passed = passedVariables(configIfReadable(repository));
  const [personal, shared] = [false, true].map((isShared) =>
    setupFor(checkout, { isShared, tracked, passed, mainRoot: mainRootOf(repository) }),
  );
  return { personal, shared } as Record<'personal' | 'shared', NonNullable<typeof personal>>;
}

/** One host's broken file keeps only that host from being changed. */
export function forEachHost(hosts: readonly ChatHost[], change: (host: ChatHost) => string[]): Outcome {
  const outcome: Outcome = { changed: [], problems: [] };
  for (const host of hosts) {
    try {
      outcome.changed.push(...change(host));
    } catch (error) {
      if (!(error instanceof HandrailError)) throw error;
      outcome.problems.push({ host, error: error.message, next: error.next });
    }
  }
  return outcome;
}

export async function installHosts(
  repository: Repository,
  checkout: Checkout,
  hosts: readonly ChatHost[],
  scope: 'personal' | 'shared',
) {
  const setups = await setupsFor(repository, checkout);
  const setup = setups[scope];
  const manifest = readManifest(checkout);
  const hides = ({ file, path }: Planned) => scope === 'personal' && !!file.isPrivate && !setup.isTracked(path);
  const theirOwn: string[] = [];
  const outcome = forEachHost(hosts, (host) => {
    const files = filesOf(host, setup);
    const plans = planAdding(checkout, files);
    // With both, each hook would run twice.
    const replaced = scope === 'shared' && manifest.hosts[host] === 'personal' ? filesOf(host, setups.personal) : [];
    const stale = planRemoving(
      checkout,
      manifest,
      replaced.filter(({ path }) => !files.some((file) => file.path === path)),
    );
    if (scope === 'personal' && manifest.hosts[host] === 'shared')
      throw new HandrailError(
        'blocked',
        'It is installed for the team.',
        `To renew that: handrail hosts install ${host} --shared`,
      );
    theirOwn.push(
      ...plans.flatMap(({ file, path, after }) =>
        file.isPrivate && !path.endsWith('.json') && !after?.includes(SIGNATURE) ? path : [],
      ),
    );
    manifest.hosts[host] = scope;
    return [...takeBack(checkout, manifest, stale), ...add(checkout, manifest, host, plans, hides)];
  });
  if (outcome.problems.length < hosts.length) {
    const had = await guardedHooks(checkout.root);
    const hooks = await installGitHooks(setup);
    manifest.hooks = [
      ...new Set([...manifest.hooks, ...hooks.filter((hook) => !had.includes(join(checkout.root, hook)))]),
    ];
    outcome.changed.push(...hooks);
  }
  writeManifest(checkout, manifest);
  hideFromGit(repository, checkout);
  const isSeen = (path: string) => !manifest.files[path]?.isHidden && !/^\.(?:\.|git)\//.test(path);
  return {
    ...outcome,
    theirOwn,
    seenByGit: outcome.changed.filter(
      (path) => isSeen(path) && (manifest.files[path] || manifest.hooks.includes(path)),
    ),
  };
}

/** With `isShared`, it also takes out what a teammate installed. */
export async function uninstallHosts(
  repository: Repository,
  checkout: Checkout,
  hosts: readonly ChatHost[],
  isShared: boolean,
): Promise<Outcome> {
  const setups = await setupsFor(repository, checkout);
  const manifest = readManifest(checkout);
  const outcome = forEachHost(hosts, (host) => {
    const scope = manifest.hosts[host];
    const all = [
      ...(scope ? filesOf(host, setups[scope]) : []),
      ...(isShared ? filesOf(host, setups.shared) : []),
      hostSetups[host].context(setups.shared),
    ];
    const files = all.filter(({ path }, index) => all.findIndex((file) => file.path === path) === index);
    const ours = files.filter((file) => {
      const users = manifest.files[readHostFile(checkout, file.path).path]?.hosts;
      return users ? users.every((each) => each === host) : isShared;
    });
    const plans = planRemoving(checkout, manifest, ours);
    for (const file of Object.values(manifest.files)) file.hosts = file.hosts.filter((each) => each !== host);
    delete manifest.hosts[host];
    return takeBack(checkout, manifest, plans);
  });
  if (allManifests(repository).every((each) => Object.keys(each.hosts).length === 0)) {
    const isAll = isShared && hosts.length === CHAT_HOSTS.length;
    const hooks = (await guardedHooks(checkout.root)).filter(
      (hook) =>
        isAll || isWithin(realPath(hook), repository.gitDir) || manifest.hooks.includes(relative(checkout.root, hook)),
    );
    outcome.changed.push(...hooks.flatMap((hook) => removeGitHook(checkout.root, hook)));
    writeManifest(checkout, Object.assign(manifest, { hooks: [] }));
  }
  hideFromGit(repository, checkout);
  return outcome;
}

/** Only names that no story would want, since a file that git passes over is never part of one. */
function hideFromGit(repository: Repository, checkout: Checkout): void {
  const { path, text: before } = readHostFile(checkout, join(repository.gitDir, 'info', 'exclude'));
  const files = Object.assign({}, ...allManifests(repository).map((each) => each.files)) as Manifest['files'];
  const lines = Object.entries(files).flatMap(([name, { isHidden }]) =>
    isHidden && !name.startsWith('../') ? `/${name}` : [],
  );
  const after =
    lines.length > 0
      ? withBlock(before ?? '', lines.sort().join('\n'), 'hash', path)
      : before && withoutBlock(before, 'hash');
  writeChanges(checkout, [{ path, before, after }]);
}
