import { accessSync, constants, existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { driversRunFrom } from '../../model/git-drivers.ts';
import { configuredHooks, namedHooksOff } from '../../model/git-hooks.ts';
import type { Repository } from '../../model/record.ts';
import type { Means } from '../../model/terms.ts';
import { namesIn } from '../state/files.ts';
import { git } from './git.ts';

/** The programs that the user's git config and checkout have git run. An agent can change neither. */
export async function readGitPrograms({
  root,
  gitDir,
}: Repository): Promise<Pick<Means, 'gitSettings' | 'gitConfigs' | 'hooks'>> {
  const [listing, folder] = await Promise.all([
    git({ path: root, seesHooks: true }, ['config', '-z', '--list', '--show-origin']),
    git({ path: root, seesHooks: true }, ['rev-parse', '--path-format=absolute', '--git-path', 'hooks']),
  ]);
  const found = [...listing.matchAll(/([^\0]*)\0([^\0\n]*)\n?([^\0]*)\0/g)];
  const settings = found.map(([, , key = '', value = '']): [string, string] => [key, value]);
  const origins = found.flatMap(([, origin = '']) =>
    origin.startsWith('file:') ? resolve(root, origin.slice('file:'.length)) : [],
  );
  const gitConfigs = [...new Set([...origins, ...submoduleConfigs(join(gitDir, 'modules'))])];
  const hook = (name: string) => (isExecutable(join(folder, name)) ? join(folder, name) : undefined);
  return {
    gitSettings: [...driversRunFrom(root, settings), ...namedHooksOff(settings)],
    gitConfigs,
    hooks: { preCommit: hook('pre-commit'), commitMsg: hook('commit-msg'), configured: configuredHooks(settings) },
  };
}

function submoduleConfigs(folder: string): string[] {
  const isRepository = existsSync(join(folder, 'HEAD'));
  const inner = isRepository ? ['modules'] : namesIn(folder);
  return [
    ...(isRepository ? [join(folder, 'config')] : []),
    ...inner.flatMap((name) => submoduleConfigs(join(folder, name))),
  ];
}

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}
