import { accessSync, constants, existsSync, statfsSync } from 'node:fs';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { errorCode, HandrailError } from '../../model/errors.ts';
import { shellWord } from '../../model/text.ts';
import { ifPossible } from './cache.ts';

/** Work stops short of the last byte, so that records and the engine's database can still say why. */
const SPARE_BYTES = 16 * 1024 * 1024;
const SPARE_FILES = 100;
const PAUSE_MS = 250;

/** A folder that cannot take more until a person acts. */
export class DiskTrouble extends HandrailError {
  constructor(
    cause: string,
    readonly remedy: string,
    afterwards = 'Then try again.',
  ) {
    super('blocked', cause, `${remedy}\n${afterwards}`);
  }

  followedBy = (afterwards: string) => new DiskTrouble(this.message, this.remedy, afterwards);
}

export function diskTrouble(folder: string): DiskTrouble | undefined {
  if (!existsSync(folder)) return diskTrouble(dirname(folder));
  try {
    accessSync(folder, constants.W_OK);
  } catch (error) {
    return errorCode(error) === 'EROFS'
      ? new DiskTrouble(`${folder} is on a read-only disk.`, 'Mount that disk for writing.')
      : new DiskTrouble(`${folder} is read-only.`, `Make it writable: chmod -R u+w ${shellWord(folder)}`);
  }
  return freeBytes(folder) < SPARE_BYTES
    ? new DiskTrouble(`The disk that holds ${folder} is full.`, 'Free some space there.')
    : undefined;
}

export function requireRoom(folder: string): void {
  const trouble = diskTrouble(folder);
  if (trouble) throw trouble;
}

export function freeBytes(folder: string): number {
  const disk = ifPossible(() => statfsSync(folder));
  // Some file systems count no blocks, or no files.
  if (!disk?.blocks) return Infinity;
  return disk.files > 0 && disk.ffree < SPARE_FILES ? 0 : disk.bavail * disk.bsize;
}

export function isRefusedWrite(error: unknown): boolean {
  return ['ENOSPC', 'EDQUOT', 'EROFS', 'EACCES'].includes(errorCode(error) ?? '');
}

/** For what exists only in memory, and would be done twice if it were lost. */
export async function untilWritten(write: () => unknown): Promise<void> {
  for (;;) {
    try {
      await write();
      return;
    } catch (error) {
      if (!isRefusedWrite(error)) throw error;
      await sleep(PAUSE_MS);
    }
  }
}
