import { copyFileSync, existsSync, readdirSync, readlinkSync, statSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { cacheHome } from '../../model/package-caches.ts';
import { isWithin, type Policy } from '../../model/sandbox.ts';
import { makeFolder, namesIn } from '../state/files.ts';
import { fillStandIn } from './stand-in.ts';
import type { Survey } from './survey.ts';

/** With its own process namespace, all that a run started ends with it, whatever session it moved to. */
export const ISOLATION =
  '--ro-bind / / --dev /dev --proc /proc --unshare-pid --unshare-ipc --die-with-parent --cap-drop ALL'.split(' ');

// A read-only mount does not stop a connection to a socket, and those of Docker, D-Bus, tmux and ssh-agent lead out.
// So /run and /tmp are replaced, and only what ordinary work needs is put back.
const KEPT_IN_RUN = `postgresql mysqld redis nscd systemd/resolve resolvconf netconfig NetworkManager
  current-system opengl-driver`.split(/\s+/);
const KEPT_IN_TMP = /^(?:\.s\.PGSQL\.\d+|mysql\.sock)$/;

const MAX_COPIED_BYTES = 16 * 1024 * 1024;

type Mounts = Map<string, string[]>;

/** The policy as arguments for `bwrap`. Its paths must be real. */
export function bubblewrapArguments(policy: Policy, survey: Survey): string[] {
  const mounts: Mounts = new Map();
  const home = survey(policy.env.HOME ?? '/').real;
  const scratch = ['/tmp', '/var/tmp', cacheHome(policy.env)].map((path) => survey(path).real);
  const replaced = [...scratch, '/run', join(home, '.npm')];
  putBackWhatIsNeeded(mounts, policy, scratch);
  const rebuilt = hide(mounts, policy, survey, home, replaced);
  for (const folder of [...rebuilt, ...replaced]) if (existsSync(folder)) mounts.set(folder, ['--tmpfs', folder]);

  bind(mounts, '--bind', policy.writable);
  bind(mounts, '--ro-bind', policy.readable);
  for (const [shown, path] of policy.substitutes) mounts.set(path, ['--ro-bind', shown, path]);
  for (const state of policy.agentState) {
    mounts.set(state.folder, ['--bind', state.standIn, state.folder]);
    for (const [path, how] of fillStandIn(state, rebuilt)) mounts.set(path, how);
  }
  // A folder is mounted before what lies in it.
  return [...ISOLATION, ...[...mounts].sort(([a], [b]) => a.length - b.length).flatMap(([, how]) => how)];
}

function putBackWhatIsNeeded(mounts: Mounts, policy: Policy, scratch: string[]): void {
  const mentionedIn = (folder: string, depth: number) =>
    policy.mentioned.flatMap((path) => {
      const parts = isWithin(path, folder) && path !== folder ? relative(folder, path).split('/') : [];
      return parts.length >= depth ? join(folder, ...parts.slice(0, depth)) : [];
    });
  const mentioned = [...scratch.flatMap((folder) => mentionedIn(folder, 1)), ...mentionedIn('/run', 3)];
  bind(mounts, '--ro-bind', [
    ...KEPT_IN_RUN.map((name) => `/run/${name}`),
    ...namesIn('/tmp').flatMap((name) => (KEPT_IN_TMP.test(name) ? `/tmp/${name}` : [])),
    ...new Set(mentioned.filter((path) => isPlain(policy, path))),
  ]);

  // A command that names a file in /tmp may mean to write it, so it gets a copy.
  for (const path of [...mounts.keys()].filter((each) => scratch.includes(dirname(each)))) {
    const stat = statSync(path);
    if (!stat.isFile() || stat.size > MAX_COPIED_BYTES) continue;
    const copy = join(policy.scratch, basename(path));
    makeFolder(policy.scratch);
    copyFileSync(path, copy);
    mounts.set(path, ['--bind', copy, path]);
  }
}

/**
 * A mount over a file falls away when a program outside replaces that file, as git does with its credentials.
 * So a hidden file's folder is rebuilt without it, as is the folder in which a hidden path may yet be made.
 * HOME always is, which also gives tools somewhere to scribble. Returns the folders to rebuild.
 */
function hide(mounts: Mounts, policy: Policy, survey: Survey, home: string, replaced: string[]): string[] {
  const putBack = [...mounts.keys()];
  const isPutBack = (path: string, folder: string) =>
    putBack.some((kept) => isWithin(path, kept) && isWithin(kept, folder));
  const isInSight = (path: string) => replaced.every((folder) => !isWithin(path, folder) || isPutBack(path, folder));
  const found = policy.hidden.filter(isInSight).map((path) => ({ path, ...survey(path) }));
  const present = found.filter(({ kind }) => kind);
  const parents = new Set([home, ...found.flatMap(({ kind, above }) => (kind === 'folder' ? [] : above))]);
  const rebuilt = [...parents].filter(
    (folder) => folder !== '/' && isPlain(policy, folder) && !replaced.includes(folder),
  );

  for (const folder of rebuilt) showChildren(mounts, folder, new Set(policy.hidden));
  for (const { path, kind } of present.filter((each) => !rebuilt.includes(dirname(each.path)))) {
    mounts.set(path, kind === 'folder' ? ['--tmpfs', path] : ['--ro-bind', '/dev/null', path]);
  }
  return rebuilt;
}

function isPlain({ writable, hidden }: Policy, path: string): boolean {
  return ![...writable, ...hidden].some((each) => isWithin(path, each));
}

function bind(mounts: Mounts, how: '--bind' | '--ro-bind', paths: readonly string[]): void {
  for (const path of paths) if (existsSync(path)) mounts.set(path, [how, path, path]);
}

function showChildren(mounts: Mounts, folder: string, hidden: Set<string>): void {
  for (const child of existsSync(folder) ? readdirSync(folder, { withFileTypes: true }) : []) {
    const path = join(folder, child.name);
    if (hidden.has(path)) continue;
    if (child.isSymbolicLink()) mounts.set(path, ['--symlink', readlinkSync(path), path]);
    else if (child.isDirectory() || child.isFile()) mounts.set(path, ['--ro-bind-try', path, path]);
  }
}
