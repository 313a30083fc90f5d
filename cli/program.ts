import type { Command } from 'commander';
import { thisBuild } from '../model/build-info.ts';
import { replaceOutdatedWorker } from '../workers/upgrade.ts';
import { commandLine, examples } from './command-line.ts';
import type { Result } from './output.ts';
import { declareDeciding } from './program/deciding.ts';
import type { Declaring } from './program/declare.ts';
import { declareEnvironments } from './program/environments.ts';
import { helpFor } from './program/help.ts';
import { declareHosts } from './program/hosts.ts';
import { declareLoops } from './program/loops.ts';
import { usageError } from './program/mistakes.ts';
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

const FIRST_STEPS = ['demo', 'init', 'build --goal "slug() keeps digits"', 'ship slug-keeps-digits'];

/** Hooks and shells wait for these, and nobody would see what else they did. */
const UNSEEN = ['guard', 'complete'];

/** Declares every command. A command's code is loaded only when it runs. */
export function createProgram(onResult: (result: Result, options: { json?: boolean }) => void): Command {
  const asJson = process.argv.includes('--json');
  const program = commandLine
    .description('Hands stories to coding agents, checks their work itself, and asks you before anything ships.')
    .version(asJson ? JSON.stringify(thisBuild.version) : thisBuild.version)
    .option('--json', 'print one JSON value on stdout')
    .configureHelp({
      showGlobalOptions: true,
      subcommandTerm: (command) =>
        `${command.name()} ${command.usage().replace(/\[(?:options|command)\] ?/g, '')}`.trim(),
      formatHelp: (command, helper) => helpFor(command, helper, asJson),
    })
    .configureOutput({ outputError: () => {} })
    // No trouble here may fail a command that has done its work.
    .hook('postAction', (_, command) =>
      UNSEEN.includes(command.name()) ? undefined : replaceOutdatedWorker().catch(() => {}),
    );

  const add: Declaring['add'] = (usage, description, load, shown, parent = program) => {
    const command = parent.command(usage, { hidden: description === '' }).description(description);
    examples.set(command, shown);
    return command.action(async (...args) => onResult(await (await load()).default(...args), program.opts()));
  };
  for (const declare of GROUPS) declare({ program, add });
  program.helpCommand('help [command]', 'show how a command is used');
  examples.set(program, FIRST_STEPS);
  for (const command of [program, ...program.commands.flatMap((each) => [each, ...each.commands])]) {
    command.exitOverride((error) => {
      throw usageError(command, error);
    });
  }
  return program;
}
