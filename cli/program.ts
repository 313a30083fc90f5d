import type { Command } from 'commander';
import { thisBuild } from '../model/build-info.ts';
import { replaceOutdatedWorker } from '../workers/upgrade.ts';
import { commandLine } from './command-line.ts';
import type { Result } from './output.ts';
import { declareDeciding } from './program/deciding.ts';
import type { Load } from './program/declare.ts';
import { declareEnvironments } from './program/environments.ts';
import { declareHosts } from './program/hosts.ts';
import { declareLoops } from './program/loops.ts';
import { declareStories } from './program/stories.ts';
import { declareTeam } from './program/team.ts';
import { declareUpkeep } from './program/upkeep.ts';
import { declareWatching } from './program/watching.ts';
import { declareWork } from './program/work.ts';

const GROUPS = [
  declareWork,
  declareStories,
  declareWatching,
  declareDeciding,
  declareLoops,
  declareEnvironments,
  declareHosts,
  declareTeam,
  declareUpkeep,
];

/** Declares every command. A command's code is loaded only when it runs. */
export function createProgram(onResult: (result: Result, options: { json?: boolean }) => void): Command {
  const program = commandLine
    .description('Hands stories to coding agents, checks their work itself, and asks you before anything ships.')
    .version(process.argv.includes('--json') ? JSON.stringify(thisBuild.version) : thisBuild.version)
    .option('--json', 'print one JSON value on stdout')
    .configureHelp({ showGlobalOptions: true })
    .showHelpAfterError('Add --help to see how the command is used.')
    .exitOverride()
    // A guard runs inside an agent's host, and no trouble here may fail a command that has done its work.
    .hook('postAction', (_, command) =>
      command.name() === 'guard' ? undefined : replaceOutdatedWorker().catch(() => {}),
    );

  const add = (usage: string, description: string, load: Load, examples: string[] = [], parent = program) =>
    parent
      .command(usage, { hidden: description === '' })
      .description(description)
      .addHelpText(
        'after',
        examples.length > 0 ? `\nExamples:\n${examples.map((each) => `  handrail ${each}`).join('\n')}` : '',
      )
      .action(async (...args) => onResult(await (await load()).default(...args), program.opts()));
  for (const declare of GROUPS) declare({ program, add });
  return program;
}
