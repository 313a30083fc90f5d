import type { Command } from 'commander';
import type { Result } from '../output.ts';

// biome-ignore lint/suspicious/noExplicitAny: each command declares its own arguments, and commander supplies them
export type Load = () => Promise<{ default: (...args: any[]) => Promise<Result> }>;

export interface Declaring {
  program: Command;
  add(usage: string, description: string, load: Load, examples: string[], parent?: Command): Command;
}

export const asking = (command: Command) => command.option('-y, --yes', 'do not ask');

export const detaching = (command: Command) => command.option('--detach', 'do not follow the story');

export const delegating = (command: Command) =>
  command
    .option('--delegate <agent>', "hand it to this agent's cloud: claude, codex, cursor, amp or auto")
    .option('--local', "run that agent's CLI on this machine instead");

export const collect = (value: string, earlier: string[]) => [...earlier, value];
