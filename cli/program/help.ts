import { type Command, Help } from 'commander';
import { commandsOf, examplesOf, wordsOf } from '../command-line.ts';

/** Help with examples. Under --json it is data, for a command and all below it. */
export function helpFor(command: Command, helper: Help, asJson: boolean): string {
  if (asJson) return `${JSON.stringify(described(command, helper))}\n`;
  const examples = examplesOf(command).map((example) => `  ${example}\n`);
  return `${Help.prototype.formatHelp.call(helper, command, helper)}\nExamples:\n${examples.join('')}`;
}

function described(command: Command, helper: Help): object {
  return {
    command: wordsOf(command),
    usage: helper.commandUsage(command),
    description: command.description(),
    group: command.helpGroup().replace(/:$/, '') || null,
    arguments: helper.visibleArguments(command).map((each) => ({
      name: each.name(),
      description: helper.argumentDescription(each),
    })),
    options: command.options.map((each) => ({ flags: each.flags, description: helper.optionDescription(each) })),
    examples: examplesOf(command),
    commands: commandsOf(command).map((each) => described(each, helper)),
  };
}
