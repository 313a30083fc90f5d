import { answersAsNotes } from './chat/chat.ts';
import { chainNotes } from './gated/chain.ts';
import type { StoryRecord } from './record.ts';
import { inOrder } from './text.ts';

/** What people wrote at a hand-off's gates and holds, in reviews and in answers, oldest first. */
function peoplesNotes(record: StoryRecord): string[] {
  const { gates, lifts, github } = record;
  const all = [
    ...gates.flatMap(({ decided }) => decided ?? []),
    ...lifts,
    ...(github?.requests ?? []),
    ...answersAsNotes(record),
  ];
  return all.sort((a, b) => inOrder(a.at, b.at)).flatMap(({ note }) => note ?? []);
}

export const notesOf = (record: StoryRecord) => [...chainNotes(record), ...peoplesNotes(record)];
