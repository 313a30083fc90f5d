import { missingProgram } from '../activities/checks/programs.ts';
import { listBranches } from '../activities/git/repository.ts';
import { loadConfig, readConfigFile } from '../activities/project/config.ts';
import { HandrailError } from '../model/errors.ts';
import type { Repository } from '../model/record.ts';
import type { Repair } from '../model/repair/receipts.ts';
import type { Terms } from '../model/terms.ts';
import { oneLine } from '../model/text.ts';
import { termsOnRoute } from './story-terms.ts';

/** A repair works on the config's terms, if there is a config, with its own check and no reviewer. */
export async function repairTerms(
  repository: Repository,
  { check, snapshot }: Pick<Repair, 'check' | 'snapshot'>,
  id: string,
  agent: string | undefined,
): Promise<Terms> {
  const { config } = loadConfig(repository, await listBranches(repository), { check });
  if (readConfigFile(repository) === undefined)
    config.worktree.setup = (await (await import('../activities/agentenv/commands.ts')).findCommands(repository)).setup;
  // Set-up may install it. Then the check's first run says so, which is also before any agent's.
  const missing = !config.worktree.setup && missingProgram({ '--check': check }, process.env.PATH);
  if (missing)
    throw new HandrailError('input', `No agent has run. ${missing.problem}`, 'Install it, or correct the command.');
  config.agents.reviewer = 'none';
  const project = { config, base: 'this checkout', baseCommit: snapshot };
  const story = {
    id,
    title: `Repair: ${oneLine(check.replace(/^(cd .*)\n/, '$1 && '), 100)}`,
    body: '',
    criteria: [],
    files: null,
    priority: null,
    effort: null,
  };
  return (await termsOnRoute(repository, project, { agent: agent ?? config.agents.builder, mode: 'local' }))(story);
}
