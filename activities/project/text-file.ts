import { readFileSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { errorCode, HandrailError } from '../../model/errors.ts';
import { oneLine, shellWord } from '../../model/text.ts';
import { ifPresent } from '../state/files.ts';

/** A file's text, in the encoding that its byte order mark names, else UTF-8. `undefined` if it is not a file. */
export function readText(path: string): string | undefined {
  return ifPresent(() => statSync(path))?.isFile() ? legacyHookDecode(readFileSync(path)) : undefined;
}

/** As `readText`, for a file that a person wrote for Handrail: it is refused where its text would be a guess. */
export function readInput(root: string, file: string, maxBytes: number): string | undefined {
  const size = orRefused(file, () => ifPresent(() => statSync(join(root, file)).size)) ?? 0;
  if (size > maxBytes) {
    throw new HandrailError(
      'input',
      `${file} is ${Math.ceil(size / 1024)} KiB, and the limit is ${maxBytes / 1024} KiB.`,
      'Move the long parts to a file in the repository, and refer to it by its path.',
    );
  }
  const text = orRefused(file, () => readText(join(root, file)));
  const unreadable = text?.split('\n').findIndex((line) => line.includes('\ufffd') || line.includes('\0')) ?? -1;
  if (unreadable !== -1) {
    throw new HandrailError('input', `${file}:${unreadable + 1}: this is not UTF-8 text.`, 'Save the file as UTF-8.');
  }
  return text;
}

/** What to say of a file that an editor saved under another name than the one that is read. */
export function misnamed(root: string, file: string, wanted: string): { problem: string; fix: string } {
  return {
    problem: `${file} is not read, since its name must be ${basename(wanted)}.`,
    fix: `Run: mv ${shellWord(join(root, file))} ${shellWord(join(root, wanted))}`,
  };
}

function orRefused<Value>(file: string, read: () => Value): Value {
  try {
    return read();
  } catch (error) {
    if (!errorCode(error)) throw error;
    const problem = `${oneLine(file)} cannot be read (${errorCode(error)}).`;
    throw new HandrailError('input', problem, 'Check its name, its permissions and any link on the way to it.');
  }
}
