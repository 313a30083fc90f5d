// It runs before anything is installed, so it may use no package.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

// An outer npm passes its own settings down, as in `npm install --global` or `npm pack --dry-run`.
const FLAGS = ['--global=false', '--location=project', '--dry-run=false', '--include=dev', '--include=optional'];

const stampOf = (folder) => join(folder, 'node_modules/.installed-lock');
const lockOf = (folder) =>
  createHash('sha256')
    .update(readFileSync(join(folder, 'package-lock.json')))
    .digest('hex');

/** Runs `npm ci` when the folder's node_modules is missing or was made from another lock file. */
export function installPackages(folder) {
  if (existsSync(stampOf(folder)) && readFileSync(stampOf(folder), 'utf8') === lockOf(folder)) return;
  console.error('Installing packages…');
  // The first would make `prepare` start this again, and npm refuses the second in a project.
  const env = { ...process.env, npm_package_resolved: undefined, npm_config_allow_scripts: undefined };
  const { status } = spawnSync('npm', ['ci', ...FLAGS, `--prefix=${folder}`, '--loglevel=error'], {
    env,
    stdio: ['ignore', 2, 2],
  });
  if (status !== 0) throw new Error(`The packages could not be installed. Run, in ${folder}: npm ci`);
  markInstalled(folder);
}

export function markInstalled(folder) {
  writeFileSync(stampOf(folder), lockOf(folder));
}
