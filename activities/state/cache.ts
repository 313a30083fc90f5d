// Files without which work is only slower. One that is missing, damaged or cannot be written is no error.
import { readFileSync } from 'node:fs';
import { crc32 } from 'node:zlib';
import { replaceFile } from './files.ts';

const CHECKSUM_BYTES = 4;

export function readCache(path: string): Buffer | undefined {
  return ifPossible(() => {
    const saved = readFileSync(path);
    const content = saved.subarray(0, -CHECKSUM_BYTES);
    return content.length > 0 && crc32(content) === saved.readUInt32LE(content.length) ? content : undefined;
  });
}

export function writeCache(path: string, content: Buffer): void {
  const checksum = Buffer.alloc(CHECKSUM_BYTES);
  checksum.writeUInt32LE(crc32(content));
  ifPossible(() => replaceFile(path, Buffer.concat([content, checksum]), { disposable: true }));
}

export function ifPossible<Value>(work: () => Value): Value | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
