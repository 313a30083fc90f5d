import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { type Config, configSchema } from '../../model/config.ts';
import { CONFIG_PATH } from '../../model/config-path.ts';
import { HandrailError } from '../../model/errors.ts';
import type { Repository } from '../../model/record.ts';
import { plainLines } from '../../model/text.ts';
import { lineOf, parseToml } from '../../model/toml.ts';
import { missingProgram } from '../checks/programs.ts';
import { type Branches, chooseBase } from '../git/repository.ts';
import { namesIn } from '../state/files.ts';
import { misnamed, readInput } from './text-file.ts';

const MAX_CONFIG_BYTES = 64 * 1024;
const STRAY_CONFIG = /^(?!config\.toml$)[Cc]onfig\.(?:toml|TOML)(?:\.txt|\.TXT)?$/;

/**
 * Reads the config, and refuses one that no story could be built with. `at` gives a setting's file and line.
 * A command that brings its `ownChecks` needs no file.
 */
export function loadConfig(repository: Repository, branches: Branches, ownChecks?: Config['checks']) {
  const saved = configInForce(repository);
  if (saved === undefined && !ownChecks) {
    chooseBase(branches);
    const stray = namesIn(join(repository.root, dirname(CONFIG_PATH))).find((name) => STRAY_CONFIG.test(name));
    if (stray) {
      const { problem, fix } = misnamed(repository.root, join(dirname(CONFIG_PATH), stray), CONFIG_PATH);
      throw new HandrailError('input', problem, fix);
    }
    throw new HandrailError('input', `There is no ${CONFIG_PATH}, so no checks are configured.`, 'Run: handrail init');
  }
  const text = plainLines(saved ?? '');
  const config = parseToml(text, CONFIG_PATH, configSchema);
  if (ownChecks) config.checks = ownChecks;
  const at = (...path: string[]) => `${CONFIG_PATH}:${lineOf(text, path)}`;
  if (Object.keys(config.checks).length === 0) {
    throw new HandrailError(
      'input',
      `${at('checks')}: no checks are configured, and Handrail takes no agent's word that its work is right.`,
      'Add one under [checks], such as: test = "npm test"',
    );
  }
  const absent = config.worktree.copy.find((name) => !existsSync(join(repository.root, name)));
  if (absent) {
    const problem = `${at('worktree', 'copy')}: copy names ${absent}, which is not in this checkout.`;
    throw new HandrailError('input', problem, 'Create it, or take it off the list.');
  }
  // A set-up command may install what the checks need, so then they are looked at after it has run.
  const { setup } = config.worktree;
  const missing = missingProgram(setup ? { setup } : ownChecks ? {} : config.checks, process.env.PATH);
  if (missing) {
    const problem = `${at(setup ? 'worktree' : 'checks', missing.name)}: ${missing.problem}`;
    throw new HandrailError('input', problem, 'Install it, or correct the command.');
  }
  return { config, at };
}

/** For a command that needs no config, and heeds one that is there. */
export function configOrDefaults(repository: Repository): Config {
  return parseToml(plainLines(configInForce(repository) ?? ''), CONFIG_PATH, configSchema);
}

/** A config that cannot be read is for `build` to refuse. */
export function configIfReadable(repository: Repository): Config | undefined {
  try {
    return configOrDefaults(repository);
  } catch {
    return undefined;
  }
}

/** The remote that stories are published on, for a command that can do nothing without GitHub. */
export function requireGitHubRemote(repository: Repository, command: string): string {
  const config = configIfReadable(repository);
  if (config?.publish === 'github') return config.github.remote;
  throw new HandrailError(
    'blocked',
    `${command} needs GitHub, and this repository does not publish there.`,
    `Set publish = "github" in ${CONFIG_PATH}`,
  );
}

export function readConfigFile({ root }: Repository): string | undefined {
  return readInput(root, CONFIG_PATH, MAX_CONFIG_BYTES);
}

/** A loop's command is given the config that a person applied, and a teammate's the one that they sent, whatever is checked out. */
function configInForce(repository: Repository): string | undefined {
  return process.env.HANDRAIL_GIVEN_CONFIG ?? readConfigFile(repository);
}
