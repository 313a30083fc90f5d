import { userInfo } from 'node:os';
import { askGit } from '../activities/git/git.ts';
import { AGENT_MARKERS } from '../model/environment.ts';
import { HandrailError } from '../model/errors.ts';

function agentMarker(): string | undefined {
  return AGENT_MARKERS.find((name) => process.env[name]);
}

export function canAsk(): boolean {
  return Boolean(process.stdin.isTTY) && !agentMarker();
}

/** Stops accidents: an agent or a script that runs a command meant for a person. */
export function requirePerson(command: string): void {
  if (canAsk()) return;
  const sign = agentMarker() ? `${agentMarker()} is set, which marks an agent` : 'stdin is not a terminal';
  throw new HandrailError(
    'blocked',
    `Only a person can do this, and ${sign}.`,
    `A person runs, in a terminal: handrail ${command}`,
  );
}

/** For a command that a person's script may run, and an agent may not. */
export function requireNoAgent(command: string): void {
  if (agentMarker()) requirePerson(command);
}

/** Anything but a yes is a no. */
export async function confirm(message: string): Promise<boolean> {
  const prompts = await import('@clack/prompts');
  return (await prompts.confirm({ message, initialValue: false, output: process.stderr })) === true;
}

export async function personsName(folder?: string): Promise<string> {
  return (await askGit({ path: folder }, ['config', 'user.name']).catch(() => undefined)) ?? userInfo().username;
}
