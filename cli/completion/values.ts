import type { Argument, Command, Option } from 'commander';
import { findRepository } from '../../activities/git/repository.ts';
import { loopNames } from '../../activities/loops/names.ts';
import { readBoard } from '../../activities/project/board.ts';
import { BUILT_IN_AGENTS } from '../../model/agent.ts';
import { HOSTS } from '../../model/agentenv/hosts.ts';
import { CHAT_HOSTS } from '../../model/hosts/paths.ts';
import type { Row } from '../../model/listing.ts';

export interface Candidate {
  value: string;
  description: string;
}

const isAtGate = ({ status }: Row) => status.gate !== null;

/** The stories that each command is for, where that is not all. */
const SUITS: Record<string, (row: Row) => boolean> = {
  ship: ({ status }) => status.gate?.kind === 'ship',
  approve: isAtGate,
  reject: isAtGate,
  retry: ({ waits }) => waits !== undefined,
};

/** What an argument or an option's value can be. */
export async function valuesFor(command: Command, slot: Argument | Option): Promise<Candidate[]> {
  if (slot.name() !== 'story') return (await namesFor(command, slot)).map((value) => ({ value, description: '' }));
  const { open, lastEnded } = await readBoard(await findRepository());
  return [...open, ...(['status', 'logs', 'ui', 'show'].includes(command.name()) ? lastEnded : [])]
    .filter(SUITS[command.name()] ?? Boolean)
    .map(({ status }) => ({ value: status.story, description: `${status.status}, ${status.title}` }));
}

async function namesFor({ parent }: Command, slot: Argument | Option): Promise<readonly string[]> {
  if (slot.argChoices) return slot.argChoices;
  if (slot.name() === 'host') return parent?.name() === 'env' ? HOSTS : CHAT_HOSTS;
  if (slot.name() === 'name' && parent?.name() === 'loops') return loopNames(await findRepository());
  if (slot.name() === 'delegate') return [...BUILT_IN_AGENTS, 'auto'];
  return slot.name() === 'agent' ? BUILT_IN_AGENTS : [];
}
