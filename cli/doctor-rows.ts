import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { requireCommittedScript } from '../activities/agents/scripts.ts';
import { git } from '../activities/git/git.ts';
import { findRepository, listBranches } from '../activities/git/repository.ts';
import { requireIdentity, requireLfsIfUsed } from '../activities/git/requirements.ts';
import { haltedSince } from '../activities/limits/halt.ts';
import { loopNames } from '../activities/loops/names.ts';
import { listApplied } from '../activities/loops/state.ts';
import { pagingTrouble } from '../activities/pages/outbox.ts';
import { loadConfig } from '../activities/project/config.ts';
import { loadProject } from '../activities/project/project.ts';
import { sandboxProgram } from '../activities/sandbox/find.ts';
import { diskTrouble } from '../activities/state/disk.ts';
import { home } from '../activities/state/home.ts';
import { abandonedRepositories } from '../activities/story/abandoned.ts';
import { SPEC_PATH } from '../model/agentenv/paths.ts';
import type { Config } from '../model/config.ts';
import { CONFIG_PATH } from '../model/config-path.ts';
import { EXIT, HandrailError } from '../model/errors.ts';
import { isScheduled } from '../model/loops/names.ts';
import type { GitHubTerms } from '../model/terms.ts';
import { listed } from '../model/text.ts';
import { readServerState, runningEngine, startsAtLogin, usesCluster } from '../workers/engine-state.ts';
import { askWorker } from '../workers/request-client.ts';
import { findTemporal, TEMPORAL_VERSION } from '../workers/temporal-program.ts';
import { describeAbandoned, GC_OR_FIND } from './abandoned.ts';
import { agentRows } from './agent-rows.ts';

const OLDEST_GIT = '2.38';

export interface Row {
  name: string;
  ok: boolean;
  /** Whether it must be put right. */
  needed: boolean;
  detail: string;
  fix?: string;
  exit?: number;
  cloud?: { connected: boolean; steps: string[] } | null;
}

export async function doctorRows(checks = false): Promise<Row[]> {
  let config: Config | undefined;
  let github: Row | undefined;
  const basics = await Promise.all([
    row('git', describeGit),
    row('engine', describeEngine),
    row('config', async () => {
      const repository = await findRepository();
      const branches = await listBranches(repository);
      config = loadConfig(repository, branches).config;
      const loading = loadProject(repository, { branches });
      if (config.publish === 'github')
        github = await row('github', async () => describeGitHub((await loading).github as GitHubTerms));
      if (github?.ok === false) return CONFIG_PATH;
      const project = await loading;
      await Promise.all([requireIdentity(repository), requireLfsIfUsed(repository, project.baseCommit)]);
      for (const name of [config.agents.builder, config.agents.reviewer]) {
        const command = config.agent[name]?.command;
        if (command) await requireCommittedScript(repository, project, { name, command });
      }
      return `${CONFIG_PATH}: base ${project.base}; checks ${Object.keys(config.checks).join(', ')}`;
    }),
  ]);
  const agents = await agentRows(config);

  const sandbox = await row('sandbox', async () =>
    config?.sandbox.mode === 'off' ? 'off: agents and their code run as you' : sandboxProgram(),
  );
  const tried =
    checks && [...basics, github ?? [], sandbox].flat().every(({ ok }) => ok)
      ? await (await import('./checks-trial.ts')).trialRows()
      : [];
  return [
    ...basics,
    ...(github ? [github] : []),
    sandbox,
    ...troubleRows(),
    ...(await loopRows()),
    ...(await loginRows()),
    ...(await environmentRows()),
    ...tried,
    ...agents,
  ];
}

async function row(name: string, describe: () => Promise<string>): Promise<Row> {
  try {
    return { name, ok: true, needed: true, detail: await describe() };
  } catch (error) {
    if (!(error instanceof HandrailError)) throw error;
    // Many errors end by sending the user here.
    const fix = error.next.replace(/,? then run: handrail doctor$/, '.');
    return { name, ok: false, needed: true, detail: error.message, fix, exit: EXIT[error.kind] };
  }
}

function describeGitHub({ owner, repo, login, requiredChecks }: GitHubTerms): string {
  return `${owner}/${repo} as ${login}; required checks: ${listed(requiredChecks) || 'none, so all count'}`;
}

function troubleRows(): Row[] {
  const paging = pagingTrouble();
  const disk = diskTrouble(home) ?? diskTrouble(process.cwd());
  const gone = abandonedRepositories().filter(({ stories, loops }) => stories.length + loops.length > 0);
  return [
    ...(disk ? [{ name: 'disk', ok: false, needed: true, detail: disk.message, fix: disk.remedy }] : []),
    ...gone.map((each) => ({
      name: 'gone',
      ok: false,
      needed: false,
      detail: describeAbandoned(each),
      fix: GC_OR_FIND,
    })),
    ...(haltedSince()
      ? [{ name: 'halt', ok: false, needed: true, detail: `halted since ${haltedSince()}`, fix: 'handrail resume' }]
      : []),
    ...(paging ? [{ name: 'notify', ok: false, needed: true, detail: paging, exit: EXIT.done }] : []),
  ];
}

async function describeGit(): Promise<string> {
  const version = /\d+\.\d+\S*/.exec(await git({}, ['--version']))?.[0] ?? '0';
  if (version.localeCompare(OLDEST_GIT, 'en', { numeric: true }) >= 0) return version;
  throw new HandrailError(
    'blocked',
    `${version} is too old.`,
    `Install git ${OLDEST_GIT} or later: https://git-scm.com/downloads`,
  );
}

async function describeEngine(): Promise<string> {
  const engine = runningEngine();
  if (engine && !engine.serverPid) await askWorker('reachServer', null, () => {});
  if (engine) return `running on ${engine.address}${engine.ui ? `, web UI ${engine.ui}` : ''}; state in ${home}`;
  const program = usesCluster() ? undefined : findTemporal(readServerState()?.program);
  const plan = program ? `starts ${program}` : `installs Temporal ${TEMPORAL_VERSION} in ${home}`;
  return `stopped; "handrail up", or any command that needs it, ${usesCluster() ? 'starts a worker on your cluster' : plan}`;
}

/** It starts no engine, so it says only what the files and the state folder show. */
async function loopRows(): Promise<Row[]> {
  const repository = await findRepository().catch(() => undefined);
  if (!repository || (loopNames(repository).length === 0 && listApplied(repository.key).length === 0)) return [];
  const loops = await row('loops', async () => (await import('./loops/health.ts')).describeLoops(repository));
  return [{ ...loops, exit: EXIT.done }];
}

/** Only loops need it, and they run without it until a reboot, so it fails nothing. */
async function loginRows(): Promise<Row[]> {
  const repository = await findRepository().catch(() => undefined);
  if (!startsAtLogin() && !(repository && listApplied(repository.key).some(isScheduled))) return [];
  const found = await row('login', async () => {
    const { serviceFile } = await import('../workers/login-service.ts');
    if (startsAtLogin() && existsSync(serviceFile)) return `the engine starts at login, by ${serviceFile}`;
    throw new HandrailError('blocked', 'nothing starts the engine after a reboot', 'handrail up --at-login');
  });
  return [{ ...found, needed: false }];
}

/** Only work in a cloud needs it, so it fails nothing. */
async function environmentRows(): Promise<Row[]> {
  const repository = await findRepository().catch(() => undefined);
  if (!repository) return [];
  const found = await row('env', async () => {
    if (existsSync(join(repository.root, SPEC_PATH)))
      return (await import('./env/health.ts')).describeEnvironment(repository);
    throw new HandrailError('blocked', 'missing for every host; only cloud agents need it', 'handrail env apply');
  });
  return [{ ...found, needed: false }];
}
