import { Command } from 'commander';

/** `program.ts` declares the commands on this. It stands apart so that a command can read those declarations too. */
export const commandLine = new Command('handrail');

/** Each command's examples, without the program's name. */
export const examples = new Map<Command, string[]>();

/** The commands below one that help lists, in its order. */
export const commandsOf = (parent: Command) => parent.commands.filter((command) => command.description() !== '');

/** The words that run a command, such as `handrail story ready`. */
export const wordsOf = (command: Command): string =>
  command.parent ? `${wordsOf(command.parent)} ${command.name()}` : command.name();

/** A group shows the first example of each of its commands. */
export function examplesOf(command: Command): string[] {
  const own = examples.get(command)?.map((example) => `handrail ${example}`);
  return own ?? commandsOf(command).flatMap((each) => examplesOf(each).slice(0, 1));
}
