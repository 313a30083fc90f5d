import { join, relative } from 'node:path';
import { sha256 } from '../../model/digest.ts';
import { HandrailError } from '../../model/errors.ts';
import { type Pointer, pointersIn, QUESTIONS_PATH, type Signal } from '../../model/next/signal.ts';
import type { Repository } from '../../model/record.ts';
import { isWithin } from '../../model/sandbox.ts';
import { redact } from '../../model/secrets.ts';
import { MAX_GOAL_CHARACTERS } from '../../model/story.ts';
import { inert, oneLine } from '../../model/text.ts';
import { readInput } from '../project/text-file.ts';
import { realPath } from '../sandbox/paths.ts';
import { readRecord } from '../state/records.ts';
import { recall } from './state.ts';

const MAX_FILE_BYTES = 256 * 1024;
const MOST_POINTERS = 30;

/** The pointers that people and agents left, less those whose story is under way, has shipped or is on offer itself. */
export function pointerSignals(repository: Repository, offered: readonly Signal[]): Signal[] {
  const dispatched = recall(repository, 'dispatched') ?? {};
  const isDone = ({ text = '' }: Signal) => {
    const story = dispatched[sha256(text)];
    const record = story ? readRecord(repository.key, story) : undefined;
    if (!record) return false;
    return record.ending?.kind !== 'cancelled' || offered.some((signal) => signal.story === story);
  };
  const pointers = pointersIn(readInput(repository.root, QUESTIONS_PATH, MAX_FILE_BYTES) ?? '');
  const signals = new Map(
    pointers.map((pointer) => signalOf(repository, pointer)).map((signal) => [signal.id, signal]),
  );
  return [...signals.values()].filter((signal) => !isDone(signal)).slice(-MOST_POINTERS);
}

function signalOf({ root }: Repository, pointer: Pointer): Signal {
  const { anchors } = pointer;
  const words = 'text' in pointer ? `RESUME: ${pointer.text}` : `BRIEF: ${pointer.brief}`;
  const common = {
    id: `pointer:${sha256(JSON.stringify([words, anchors])).slice(0, 8)}`,
    kind: 'pointer',
    summary: oneLine(words, 300),
    anchors,
  } as const;
  try {
    const text = 'text' in pointer ? pointer.text : briefAt(root, pointer.brief);
    if (text.length > MAX_GOAL_CHARACTERS) return { ...common, stale: `it is over ${MAX_GOAL_CHARACTERS} characters` };
    // It is passed on unchanged, so it cannot be redacted.
    if (redact(text) !== text) return { ...common, stale: 'it holds what looks like a secret' };
    if (inert(text) !== text.replace(/\r\n?/g, '\n'))
      return { ...common, stale: 'it holds characters that a terminal would hide' };
    return { ...common, text, version: sha256(text), stale: pointer.stale };
  } catch (error) {
    if (!(error instanceof HandrailError)) throw error;
    return { ...common, stale: error.message.replace(/\.$/, '') };
  }
}

/** An agent may have written the pointer, and the text goes to a model. */
function briefAt(root: string, given: string): string {
  const path = realPath(join(root, given.replaceAll('\\', '/')));
  if (!isWithin(path, realPath(root)) || !/\.(?:md|markdown|txt)$/i.test(path))
    throw new HandrailError('input', 'a brief must be a .md or .txt file in this repository', '');
  const text = readInput(root, relative(realPath(root), path), MAX_FILE_BYTES);
  if (text?.trim()) return text;
  throw new HandrailError('input', 'that file is missing or empty', '');
}
