import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { projectRoot } from '../support/temporal.js';

export const VERSION = JSON.parse(readFileSync(join(projectRoot, 'package.json'), 'utf8')).version;

/** As text, it would sort after the release. */
export const OLDER_VERSION = `${VERSION}-rc.1`;

export function npm({ env }, args, cwd) {
  return execa('npm', [...args, '--no-audit', '--no-fund', '--prefer-offline'], { cwd, env, extendEnv: false });
}

/** Installs globally, and makes that the machine's `handrail`. */
export async function install(machine, toolchain, source, prefix = machine.folder('global prefix')) {
  await npm(
    toolchain,
    ['install', '--global', `--prefix=${prefix}`, ...(toolchain.major > 11 ? ['--allow-git=root'] : []), source],
    machine.root,
  );
  machine.command = [join(prefix, 'bin/handrail')];
  return prefix;
}

export const workerOf = ({ env }) => JSON.parse(readFileSync(join(env.HANDRAIL_HOME, 'engine/worker.json'), 'utf8'));
