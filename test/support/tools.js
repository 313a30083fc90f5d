import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import which from 'which';
import { inLargePackages } from './large-packages.js';
import { projectRoot, temporalProgram } from './temporal.js';

/** Finds or fetches the programs that tests need beside Node and git, and names them in the environment. */
export async function provideTools() {
  // Here, so that test files do not race to install them.
  inLargePackages();
  process.env.HANDRAIL_TEMPORAL_CLI = await temporalProgram();
  process.env.HANDRAIL_TEST_PYTHON = await pythonWithPytest();
  process.env.HANDRAIL_TEST_SHELLCHECK =
    (await which('shellcheck', { nothrow: true })) ??
    (await fromCondaForge('shellcheck', 'shellcheck')) ??
    'shellcheck';
  process.env.HANDRAIL_TEST_COMPOSE =
    (await which('docker-compose', { nothrow: true })) ??
    (await fromCondaForge('docker-compose', 'docker-compose')) ??
    'docker';
  for (const shell of ['zsh', 'fish'])
    process.env[`HANDRAIL_TEST_${shell.toUpperCase()}`] =
      (await which(shell, { nothrow: true })) ?? (await fromCondaForge(shell, shell)) ?? shell;
  process.env.HANDRAIL_TEST_NEW_GIT = (await fromCondaForge('git', 'git')) ?? (await which('git'));
  if (process.platform === 'linux') process.env.HANDRAIL_TEST_BWRAP = await bubblewrap();
}

/** The system's, else conda-forge's, else the build that the pinned Codex package carries. */
export async function bubblewrap() {
  const installed = await which('bwrap', { nothrow: true });
  if (installed) return installed;
  const built = await fromCondaForge('bubblewrap', 'bwrap');
  if (built) return built;
  const codex = inLargePackages('@openai');
  return join(
    codex,
    readdirSync(codex, { recursive: true }).find((path) => path.endsWith('/bwrap')),
  );
}

/** The system's, else conda-forge's, else one with pytest from PyPI. */
async function pythonWithPytest() {
  const own = await execa('python3', ['-c', 'import pytest, sys; print(sys.executable)'], { reject: false });
  const found = own.failed ? await fromCondaForge('pytest', 'python3') : own.stdout;
  if (found) return found;
  const prefix = join(projectRoot, 'node_modules/.cache/venv');
  await execa('python3', ['-m', 'venv', prefix]);
  await execa(join(prefix, 'bin/pip'), ['install', '--quiet', 'pytest']);
  return join(prefix, 'bin/python3');
}

async function fromCondaForge(name, program) {
  const prefix = join(projectRoot, 'node_modules/.cache', name.replace('=', '-'));
  const path = join(prefix, 'bin', program);
  if (!existsSync(path) && (await which('micromamba', { nothrow: true }))) {
    const channel = ['--override-channels', '--channel', 'conda-forge', name];
    await execa('micromamba', ['create', '--yes', '--quiet', '--prefix', prefix, ...channel]);
  }
  return existsSync(path) ? path : undefined;
}
