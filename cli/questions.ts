import { HandrailError } from '../model/errors.ts';

export async function choose(message: string, names: string[]): Promise<string> {
  const { select } = await import('@clack/prompts');
  return answered(await select({ message, options: names.map((value) => ({ value })), output: process.stderr }));
}

export async function askFor(message: string): Promise<string> {
  const { text } = await import('@clack/prompts');
  return answered(await text({ message, defaultValue: '', output: process.stderr })).trim();
}

export const askForTest = () => askFor('Which command tests this project?');

function answered(answer: string | symbol): string {
  if (typeof answer === 'string') return answer;
  throw new HandrailError('blocked', 'Nothing was written.', 'To be asked nothing, add --yes');
}

/** Escape and Ctrl-C give `onQuit`, or else the first option, which must be the one that does nothing. */
export async function pick<Value>(
  message: string,
  options: { value: Value; label: string; disabled?: boolean }[],
  onQuit = options[0]?.value,
): Promise<Value> {
  const { select, isCancel } = await import('@clack/prompts');
  const numbered = options.map((option, value) => ({ ...option, value }));
  const answer = await select({ message, options: numbered, output: process.stderr });
  return (isCancel(answer) ? onQuit : options[answer as number]?.value) as Value;
}
