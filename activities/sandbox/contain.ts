import { mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { withoutCredentials } from '../../model/credentials.ts';
import type { Environment } from '../../model/environment.ts';
import { cacheHome, sharedDownloads } from '../../model/package-caches.ts';
import { type AgentState, isWithin, type Policy, type Sandbox } from '../../model/sandbox.ts';
import { seatbeltProfile } from '../../model/seatbelt.ts';
import { programAdapters } from '../agents/adapters.ts';
import type { Job } from '../runner/job.ts';
import type { RunSpec } from '../runner/run-folder.ts';
import { ifPresent } from '../state/files.ts';
import { home as stateFolder } from '../state/home.ts';
import { bubblewrapArguments } from './bubblewrap.ts';
import { newSurvey, type Survey } from './survey.ts';

export interface Access {
  argv: string[];
  env: Environment;
  /** The run's folder, which it cannot see. */
  folder: string;
  worktree: string;
  readOnly?: boolean;
  writable?: string[];
  readable?: string[];
  agentState?: Policy['agentState'];
}

/** The worker's own keys, which the command that began a story may not know of. */
export const hiddenFromRuns = new Set<string>();

type Launch = Pick<RunSpec, 'argv' | 'cwd' | 'env' | 'signIns' | 'scratch' | 'needs'>;

/** How to start a program so that it can write only its worktree, and cannot see the user's credentials. */
export function contain(job: Job, access: Access): Launch {
  const { sandbox } = job.terms;
  const needs = { worktree: access.worktree, gitDir: job.repository.gitDir };
  if (!sandbox) return { argv: access.argv, cwd: access.worktree, env: access.env, needs };
  const isMac = process.platform === 'darwin';
  // Short, since a socket's path holds only 104 bytes.
  const scratch = isMac ? mkdtempSync('/private/tmp/handrail-') : join(access.folder, 'tmp');
  const env = {
    // Left to themselves, both keep programs in a cache that the user's own commands would run.
    POETRY_VIRTUALENVS_IN_PROJECT: 'true',
    PRE_COMMIT_HOME: join(cacheHome(access.env), 'handrail-pre-commit'),
    ...access.env,
    ...(isMac ? temporaryFilesIn(scratch) : { TMPDIR: '/tmp' }),
  };
  const survey = newSurvey();
  const policy = policyFor(
    job,
    sandbox,
    { ...access, env, writable: [access.writable ?? [], isMac ? scratch : []].flat() },
    scratch,
    survey,
  );
  // It starts in the root folder, so that a relative entry in PATH cannot find an agent's program outside the sandbox.
  const launch = { cwd: '/', env, scratch, needs };
  if (isMac) {
    const inWorktree = ['/bin/sh', '-c', 'cd "$0" && exec "$@"', access.worktree];
    return { ...launch, argv: [sandbox.program, '-p', seatbeltProfile(policy), ...inWorktree, ...access.argv] };
  }
  const signIns = policy.agentState.flatMap(({ folder, standIn, signIn }) =>
    signIn.map((name) => ({ users: join(folder, name), agents: join(standIn, name) })),
  );
  return {
    ...launch,
    signIns,
    argv: [sandbox.program, ...bubblewrapArguments(policy, survey), '--chdir', policy.cwd, '--', ...access.argv],
  };
}

/** Whether an agent's conversations are in its stand-in folder, and not in the user's own. */
export function usesStandIn(job: Job): boolean {
  return job.terms.sandbox !== null && process.platform !== 'darwin';
}

/** macOS cannot give a run its own /tmp, so each program that ignores TMPDIR is told in its own way. */
function temporaryFilesIn(folder: string): Environment {
  return {
    TMPDIR: folder,
    CLAUDE_CODE_TMPDIR: folder,
    TMPPREFIX: join(folder, 'zsh'),
    xcrun_db: join(folder, 'xcrun_db'),
  };
}

function policyFor(
  { repository, terms }: Job,
  sandbox: Sandbox,
  access: Access,
  scratch: string,
  survey: Survey,
): Policy {
  const realPath = (path: string) => survey(path).real;
  const { env, argv, readOnly, agentState = [] } = access;
  const real = (paths: readonly string[]) => [...new Set(paths.map(realPath))];
  const worktree = realPath(access.worktree);
  const state = realPath(stateFolder);
  const allowed = real(sandbox.writable).filter((path) => !isWithin(path, state) && !isWithin(path, repository.gitDir));
  const downloads = real(sharedDownloads(env)).filter((path) => !allowed.some((each) => isWithin(path, each)));
  const readable = real([repository.gitDir, ...downloads, ...(access.readable ?? [])]);

  const pathsOf = ({ folder, beside }: AgentState) => [folder, beside ?? []].flat();
  const agents = Object.values(programAdapters).flatMap((adapter) => adapter.state(env).flatMap(pathsOf));
  const hidden = [...sandbox.hidden, ...hiddenFromRuns, ...agents, stateFolder];
  const absolute = (text: string) =>
    text.startsWith('/') ? text.split(':') : (text.match(/(?<![\w.}])\/[^\s'";|&)]+/g) ?? []);
  return {
    cwd: worktree,
    env,
    writable: [...allowed, ...real(access.writable ?? []), ...(readOnly ? [] : [worktree])],
    // The .git file too, or a person's own git in the worktree would obey the agent's config.
    readable: [...readable, readOnly ? worktree : join(worktree, '.git')],
    hidden: real(hidden).filter((path) => !allowed.includes(path) && !readable.includes(path)),
    mentioned: [repository.root, ...[...Object.values(env), ...argv].flatMap(absolute)].flatMap((path) => [
      path,
      realPath(path),
    ]),
    substitutes: gitConfigsWithoutCredentials(real(terms.gitConfigs), access),
    scratch,
    agentState: agentState.map((each) => ({
      ...each,
      folder: realPath(each.folder),
      beside: each.beside && realPath(each.beside),
    })),
  };
}

function gitConfigsWithoutCredentials(configs: readonly string[], { folder }: Access): Policy['substitutes'] {
  return configs.flatMap((path, index): Policy['substitutes'] => {
    const text = ifPresent(() => readFileSync(path, 'utf8')) ?? '';
    if (withoutCredentials(text) === text) return [];
    const copy = join(folder, `git-config-${index}`);
    writeFileSync(copy, withoutCredentials(text));
    return [[copy, path]];
  });
}
