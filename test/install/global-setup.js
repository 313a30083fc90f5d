// Makes what a user installs from: a repository of the checkout's files as they are now, and the packages of a fresh clone.
import { cpSync, existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { pinnedApart } from '../support/real-agents.js';
import { projectRoot, temporalProgram } from '../support/temporal.js';
import { bubblewrap } from '../support/tools.js';
import { npm, OLDER_VERSION } from './support.js';

/** The npm that Node comes with, and the latest. */
const NPM = { 11: '11.21.3', 12: '12.2.3' };

export default async function setUp({ provide }) {
  process.env.HANDRAIL_TEMPORAL_CLI = await temporalProgram();
  if (process.platform === 'linux') process.env.HANDRAIL_TEST_BWRAP = await bubblewrap();
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'handrail-install-')));
  const tearDown = () => rmSync(folder, { recursive: true, force: true });
  try {
    const toolchains = { 11: await toolchain(folder, 11), 12: await toolchain(folder, 12) };
    const repository = await snapshot(join(folder, 'repository'));
    const clone = join(folder, 'a clone');
    await execa('git', ['clone', repository, clone]);
    const pack = async () => {
      const { stdout } = await npm(toolchains[11], ['pack', '--json', `--pack-destination=${folder}`], clone);
      return join(folder, JSON.parse(stdout)[0].filename);
    };
    const tarball = await pack();
    // It is built later, so that only its number says that it is older.
    await npm(toolchains[11], ['pkg', 'set', `version=${OLDER_VERSION}`], clone);
    const olderTarball = await pack();
    rmSync(clone, { recursive: true });
    provide('sources', { toolchains, repository, tarball, olderTarball });
  } catch (error) {
    tearDown();
    throw error;
  }
  return tearDown;
}

/** This Node and an npm. They have a HOME of their own, and share this machine's registry settings and cache. */
async function toolchain(folder, major) {
  const bin = join(folder, `npm-${major}`);
  mkdirSync(bin);
  symlinkSync(process.execPath, join(bin, 'node'));
  symlinkSync(await pinnedApart('npm', NPM[major], 'npm'), join(bin, 'npm'));
  const path = process.env.PATH.split(':').filter((entry) => !entry.includes('node_modules'));
  const env = {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(npm_|NODE_(PATH|ENV)$)/.test(name))),
    PATH: [bin, ...path].join(':'),
    HOME: mkdtempSync(join(folder, 'home-')),
  };
  for (const name of ['cache', 'registry', 'userconfig', 'globalconfig'])
    env[`npm_config_${name}`] = (await execa('npm', ['config', 'get', name])).stdout;
  return { major, env };
}

async function snapshot(repository) {
  const listing = ['ls-files', '-z', '--cached', '--others', '--exclude-standard'];
  for (const file of (await execa('git', listing, { cwd: projectRoot })).stdout.split('\0'))
    if (file && existsSync(join(projectRoot, file))) cpSync(join(projectRoot, file), join(repository, file));
  const git = execa({ cwd: repository, env: { GIT_CONFIG_GLOBAL: '/dev/null' } });
  await git`git init`;
  await git`git add --all`;
  await git`git -c user.name=Test -c user.email=test@example.invalid commit --message Snapshot`;
  return repository;
}
