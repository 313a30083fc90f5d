import { mkdirSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import which from 'which';
import type { Config } from '../../model/config.ts';
import { CONFIG_PATH } from '../../model/config-path.ts';
import { credentialPaths } from '../../model/credentials.ts';
import { HandrailError } from '../../model/errors.ts';
import { packageCaches } from '../../model/package-caches.ts';
import { mainRootOf } from '../../model/place.ts';
import type { Repository } from '../../model/record.ts';
import type { Sandbox } from '../../model/sandbox.ts';
import { oneLine } from '../../model/text.ts';
import { capture } from '../runner/capture.ts';
import { namesIn } from '../state/files.ts';
import { ISOLATION } from './bubblewrap.ts';

const OPT_OUT = `To run agents and their code uncontained, as you, set mode = "off" under [sandbox] in ${CONFIG_PATH}`;

/** The sandbox's program, once it has been seen to start here. */
export async function sandboxProgram(): Promise<string> {
  const isMac = process.platform === 'darwin';
  const program = isMac ? '/usr/bin/sandbox-exec' : await which('bwrap', { nothrow: true });
  if (!program) {
    const install = 'Install it: sudo apt install bubblewrap (or dnf, pacman or apk)';
    throw new HandrailError(
      'blocked',
      'Agents run in a sandbox, and bubblewrap is not installed.',
      `${install}\n${OPT_OUT}`,
    );
  }
  const argv = [resolve(program), ...(isMac ? ['-p', '(version 1) (allow default)'] : ISOLATION), '/bin/sh', '-c', ':'];
  const { exitCode, stderr } = await capture({ argv, cwd: '/', env: {}, timeoutMs: 10_000 });
  if (exitCode === 0) return resolve(program);
  const fix = isMac
    ? 'Run Handrail from outside any other sandbox.'
    : 'It needs user namespaces. On Ubuntu 24.04, give bwrap an AppArmor profile (docs/sandbox.md); in a container, allow them.';
  throw new HandrailError('blocked', `The sandbox cannot start here: ${oneLine(stderr)}`, `${fix}\n${OPT_OUT}`);
}

/** `null` where the user has turned it off. */
export async function findSandbox(repository: Repository, { sandbox }: Config): Promise<Sandbox | null> {
  const { root } = repository;
  if (sandbox.mode === 'off') return null;
  const program = await sandboxProgram();
  const resolved = (path: string) =>
    /^~(?:\/|$)/.test(path) ? join(process.env.HOME ?? '/', path.slice(1)) : resolve(root, path);
  const caches = Object.entries(packageCaches(process.env)).flatMap(([tool, folders]) =>
    which.sync(tool, { nothrow: true }) ? folders : [],
  );
  const writable = [...new Set([...caches, ...sandbox.writable.map(resolved)])];
  for (const path of writable) {
    try {
      // Only what exists can be mounted.
      mkdirSync(path, { recursive: true });
    } catch {
      // It is a file or a socket, or cannot be made. A run that needs it says so.
    }
  }
  return {
    program,
    writable,
    hidden: [
      ...credentialPaths(process.env),
      ...[...new Set([root, mainRootOf(repository)])].flatMap(variableFiles),
      ...sandbox.hidden.map(resolved),
    ],
  };
}

/** A run has its own worktree's, and what `[worktree] copy` gives it. A folder of that name is Python's. */
function variableFiles(root: string): string[] {
  return namesIn(root)
    .filter((name) => /^\.env(?:rc|\..+)?$/.test(name))
    .map((name) => join(root, name))
    .filter((path) => statSync(path, { throwIfNoEntry: false })?.isFile());
}
