import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Agent, mayWrite, type Role } from '../../model/agent.ts';
import type { Environment } from '../../model/environment.ts';
import type { RunEntry } from '../../model/record.ts';
import { compiled } from '../../model/scope.ts';
import type { Terms } from '../../model/terms.ts';
import { scratchOf, type Worktree } from '../git/pool.ts';
import { pointGitFile } from '../git/scratch-repository.ts';
import { type Job, runFolder } from '../runner/job.ts';
import { type RunSpec, runFiles } from '../runner/run-folder.ts';
import { contain } from '../sandbox/contain.ts';
import { remove } from '../state/files.ts';
import { adapters, programAdapters } from './adapters.ts';

export interface AgentRun {
  /** The run's folder. */
  id: string;
  agent: Agent;
  role: Role;
  worktree: Worktree;
  prompt: string;
  schema?: object;
  resume?: RunEntry['conversation'];
}

/** Each role has folders of its own, so that a reviewer cannot read the builder's conversation. */
export function agentState(job: Job, { agent, role }: AgentRun) {
  const folders = agent.kind === 'command' ? [] : programAdapters[agent.kind].state({ ...job.terms.env, ...agent.env });
  return folders.map((state, index) => ({
    ...state,
    standIn: join(job.folder, 'private', `${agent.kind}-${role}-${index}`),
  }));
}

/** For the guards of a host that has them installed. A variable can hold only so much, and the commit step judges the list anyway. */
function fileListOf({ terms }: Job): Environment {
  const files = (terms as Partial<Terms>).story?.files;
  const list = JSON.stringify(files && compiled(files));
  return files && Buffer.byteLength(list) < 64_000 ? { HANDRAIL_STORY_FILES: list } : {};
}

/** Writes a run's inputs to its folder, and says how to start it. */
export function launchAgent(job: Job, request: AgentRun, maxUsd: number | undefined): RunSpec {
  const { id, agent, role, worktree, prompt, schema, resume } = request;
  const { config, sandbox, secrets } = job.terms;
  const adapter = adapters[agent.kind];
  const folder = runFolder(job.folder, id);
  const readOnly = !mayWrite(role);
  const identity = {
    HANDRAIL_ROLE: role,
    HANDRAIL_STORY: job.story,
    HANDRAIL_MODEL: agent.model ?? '',
    ...fileListOf(job),
  };
  const env = { ...job.terms.env, ...agent.env, ...identity };
  const isContained = sandbox !== null;
  const { args, files = {} } = adapter.command({
    agent,
    readOnly,
    resume: resume?.id,
    schema,
    folder,
    cwd: worktree.path,
    env,
    isContained,
    maxUsd,
  });

  pointGitFile(worktree);
  if (readOnly) for (const path of adapter.projectSettings ?? []) remove(join(worktree.path, path));
  writeFileSync(runFiles(folder).prompt, prompt, { mode: 0o600 });
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text, { mode: 0o600 });

  const credentials = agent.kind === 'command' ? [] : (programAdapters[agent.kind].credentials?.(env) ?? []);
  const launch = contain(job, {
    argv: [...agent.command, ...args],
    env,
    folder,
    worktree: worktree.path,
    readOnly,
    readable: [scratchOf(worktree), ...credentials, ...Object.keys(files).map((name) => join(folder, name))],
    agentState: agentState(job, request),
  });
  return {
    ...launch,
    kind: 'agent',
    folder,
    secrets,
    timeoutMs: config.agents.timeout,
    idleTimeoutMs: config.agents.idle_timeout,
  };
}
