import { expect, onTestFinished } from 'vitest';
import { RIGHT, verdict } from './project.js';

export const planned = (approach = 'Write it by hand.') =>
  verdict({
    approach,
    checkpoints: ['The file is there'],
    evidence: [1, 2].map((criterion) => ({ criterion, proof: 'The check greps it' })),
  });

export const DECISION = 'docs/adr/0001-no-text-files.md';
export const DECISIONS = { [DECISION]: '# 1. No text files\n\nAnswers live in the database.\n' };
export const GREEN = verdict({ signal: 'green' });
export const red = (superseding = null) =>
  verdict({ signal: 'red', conflicts: [{ decision: DECISION, why: 'It writes a text file.' }], superseding });

export const ROLES = { 'plan-author': [planned()], 'tech-lead': [GREEN], builder: [RIGHT] };

/** A ranker that cites each signal of its prompt, and then one of its own making. */
export const RANK_ALL = String.raw`cited=$(sed -nE 's/^([a-z-]+:[^ ]+|red-base|changes)( \(needs a goal\))?$/{"signal": "\1", "reason": "It is due", "goal": "Mend it"},/p' "$folder/$RUN.prompt")
printf '{"candidates": [%s{"signal": "ready:made-up", "reason": "It would be nice"}]}' "$cited"`;

/** Someone at a terminal, who reads each part of the screen once. */
export function personAt(terminal) {
  let read = 0;
  const unread = () => terminal.screen().slice(read);
  const cursor = () => [...unread().matchAll(/● (.*)\n/g)].at(-1)?.[1];
  onTestFinished(() => terminal.kill());

  async function sees(text) {
    await expect.poll(unread).toContain(text);
    read += unread().indexOf(text) + text.length;
  }
  return {
    ...terminal,
    sees,
    async picks(question, label) {
      await sees(question);
      await expect.poll(cursor).toBeDefined();
      for (const passed = []; !cursor().includes(label);) {
        expect(passed, `No option is "${label}"`).not.toContain(cursor());
        passed.push(cursor());
        terminal.type('\x1b[B');
        await expect.poll(cursor).not.toBe(passed.at(-1));
      }
      terminal.type('\r');
      await sees(`◇  ${question}`);
    },
    async answers(question, keys) {
      await sees(question);
      terminal.type(keys);
    },
  };
}
