// Commander's complaints, as a sentence and the next command.
import type { Command, CommanderError } from 'commander';
import { HandrailError } from '../../model/errors.ts';
import { suggest } from '../../model/suggest.ts';
import { oneLine } from '../../model/text.ts';
import { commandLine, commandsOf, wordsOf } from '../command-line.ts';

export function usageError(command: Command, error: CommanderError): Error {
  if (error.exitCode === 0) return error;
  const next = `Run: ${wordsOf(command)} --help`;
  if (error.code === 'commander.help')
    return new HandrailError('input', 'No command is named.', 'Add one of those that are listed.');
  if (error.code === 'commander.unknownCommand') return unknownCommand(command, next);
  const [problem = '', hint = ''] = error.message.replace(/^error: /, '').split(/\n\((?=Did you mean)/);
  const sentence = oneLine(problem, 400).replace(/^./, (letter) => letter.toUpperCase());
  const stories = problem === "missing required argument 'story'" && 'See the stories with: handrail status';
  return new HandrailError('input', `${sentence.replace(/\.$/, '')}. ${hint.slice(0, -1)}`.trim(), stories || next);
}

function unknownCommand(parent: Command, next: string): HandrailError {
  const [typed = ''] = parent.args;
  const siblings = commandsOf(parent);
  // A right name in the wrong place, as in `handrail ready` or `handrail story ship`.
  const elsewhere = commandsOf(commandLine)
    .flatMap((each) => [each, ...commandsOf(each)])
    .filter((each) => each.name() === typed);
  const nearest = suggest(
    typed,
    siblings.map((each) => each.name()),
  );
  const meant = elsewhere.length > 0 ? elsewhere : siblings.filter((each) => each.name() === nearest);
  const hint = meant.length > 0 ? ` Did you mean ${meant.map((each) => `"${wordsOf(each)}"`).join(' or ')}?` : '';
  return new HandrailError('input', `There is no command "${wordsOf(parent)} ${oneLine(typed, 60)}".${hint}`, next);
}
