import type { Command } from 'commander';
import { oneLine } from '../../model/text.ts';
import { commandLine, commandsOf } from '../command-line.ts';
import { type Candidate, valuesFor } from '../completion/values.ts';
import type { Result } from '../output.ts';

/** What the last word could become: a line each, with a tab before its description. */
export default async function complete(words: string[]): Promise<Result> {
  const typed = words.at(-1) ?? '';
  const found = (await candidatesAfter(words.slice(0, -1), typed)).filter(
    // A shell would insert a file's name as it is, whatever that holds.
    ({ value }) => value.startsWith(typed) && /^[\w.-]+$/.test(value),
  );
  const text = found.map(({ value, description }) => `${value}\t${oneLine(description, 80)}`).join('\n');
  return { json: found, text, isVerbatim: true };
}

async function candidatesAfter(words: string[], typed: string): Promise<Candidate[]> {
  let command = commandLine;
  const optionsOf = (each: Command) => [...each.createHelp().visibleOptions(each), ...commandLine.options];
  const operands: string[] = [];
  for (let index = 0; index < words.length; index++) {
    const word = words[index] ?? '';
    const option = optionsOf(command).find(({ long, short }) => word === long || word === short);
    const below = commandsOf(command).find((each) => each.name() === word);
    if (option?.required && ++index === words.length) return valuesFor(command, option);
    if (below) command = below;
    else if (!word.startsWith('-')) operands.push(word);
  }

  if (typed.startsWith('-'))
    return optionsOf(command).map(({ long = '', description }) => ({ value: long, description }));
  if (command.commands.length > 0)
    return commandsOf(command).map((each) => ({ value: each.name(), description: each.description() }));
  const argument = command.registeredArguments.find(({ variadic }, index) => variadic || index === operands.length);
  return argument ? (await valuesFor(command, argument)).filter(({ value }) => !operands.includes(value)) : [];
}
