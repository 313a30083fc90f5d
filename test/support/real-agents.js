import { existsSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { inLargePackages } from './large-packages.js';
import { writeFiles } from './machine.js';
import { projectRoot } from './temporal.js';

/** Puts the project's pinned agents on a project's PATH, with a HOME of their own, signed out. */
export function installAgents(project, ...names) {
  const bin = project.machine.folder('agents');
  for (const name of names) symlinkSync(inLargePackages('.bin', name), join(bin, name));
  Object.assign(project.env, {
    PATH: `${bin}:${project.machine.bin}`,
    HOME: project.machine.folder('home'),
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
  });
  return bin;
}

/** Amp's package cannot be locked for every platform, and the older Codex has the newer one's name. */
export async function pinnedApart(name, version, program) {
  const prefix = join(projectRoot, 'node_modules/.cache', `${program}-${version}`);
  const path = join(prefix, 'node_modules/.bin', program);
  const flags = ['--no-save', '--no-package-lock', '--no-audit', '--no-fund', '--ignore-scripts', `--prefix=${prefix}`];
  if (!existsSync(path)) await execa('npm', ['install', ...flags, `${name}@${version}`]);
  return program === 'amp' ? join(prefix, `node_modules/${name}-${process.platform}-${process.arch}/amp`) : path;
}

export const pinnedAmp = () => pinnedApart('@ampcode/cli', '0.0.1790142911-g7618fb', 'amp');
export const olderCodex = () => pinnedApart('@openai/codex', '0.172.0', 'codex');

/** Points an agent at a scripted model, with an invented key. */
export const signIn = {
  claude(project, { url }) {
    Object.assign(project.env, {
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: 'sk-ant-invented',
      CLAUDE_CODE_MAX_RETRIES: '0',
    });
  },

  codex(project, { url }) {
    project.env.SCRIPTED_MODEL_KEY = 'invented';
    writeFiles(project.env.HOME, {
      '.codex/config.toml': `model_provider = "scripted"
[model_providers.scripted]
name = "scripted"
base_url = "${url}/v1"
wire_api = "responses"
env_key = "SCRIPTED_MODEL_KEY"
request_max_retries = 0
stream_max_retries = 0
[analytics]
enabled = false
`,
    });
  },
};
