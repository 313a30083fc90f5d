import {
  chmodSync,
  close,
  closeSync,
  constants,
  existsSync,
  fstatSync,
  fsync,
  linkSync,
  lstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  unlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { errorCode } from '../../model/errors.ts';

/** `undefined` means only that the file is not there. A read that fails otherwise throws. */
export function ifPresent<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch (error) {
    if (errorCode(error) === 'ENOENT' || errorCode(error) === 'ENOTDIR') return undefined;
    throw error;
  }
}

/** For a cache, without which work is only slower. */
export function ifPossible<Value>(work: () => Value): Value | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

export function readJson<Value>(path: string): Value | undefined {
  const text = ifPresent(() => readFileSync(path, 'utf8'));
  // A power cut can leave a disposable file empty, or full of zeros.
  return !text || text.startsWith('\0') ? undefined : (JSON.parse(text) as Value);
}

/** Reads a file at a path that a run controls. A link, a pipe or a file that is too large counts as nothing. */
export function readUntrusted(path: string, maxBytes: number): string | undefined {
  let file: number | undefined;
  try {
    file = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK | constants.O_NOFOLLOW);
    const stat = fstatSync(file);
    return stat.isFile() && stat.size <= maxBytes ? readFileSync(file, 'utf8') : undefined;
  } catch {
    return undefined;
  } finally {
    if (file !== undefined) closeSync(file);
  }
}

export function namesIn(folder: string): string[] {
  return ifPresent(() => readdirSync(folder)) ?? [];
}

export function jsonFilesIn(folder: string): string[] {
  return namesIn(folder).flatMap((name) => (name.endsWith('.json') ? join(folder, name) : []));
}

export function makeFolder(path: string): void {
  mkdirSync(path, { recursive: true, mode: 0o700 });
}

/**
 * A reader sees the old value or the new one, and never a part. It is flushed to the disk, which is most of its cost,
 * unless it is `disposable`: something that can be worked out again.
 */
export function writeJson(path: string, value: unknown, { disposable = false } = {}): void {
  replaceFile(path, JSON.stringify(value), { disposable });
}

export function replaceFile(path: string, content: string | Buffer, { disposable = false } = {}): void {
  renameSync(staged(path, content, !disposable), path);
  flushing.delete(path);
}

const flushing = new Map<string, Promise<void>>();
let drafts = 0;

/** As `writeJson`, while other work goes on. Of several writes to a path, the one that began last holds. */
export async function writeJsonAside(path: string, value: unknown, { disposable = false } = {}): Promise<void> {
  const draft = `${path}.${process.pid}-${++drafts}.tmp`;
  const written: Promise<void> = stagedAside(draft, JSON.stringify(value), !disposable)
    .then(() => {
      if (flushing.get(path) !== written) return flushing.get(path);
      // Held open, so that the disk frees the old file's blocks in the background.
      const old = existsSync(path) ? openSync(path, 'r') : undefined;
      try {
        return renameSync(draft, path);
      } finally {
        if (old !== undefined) close(old);
      }
    })
    .finally(() => {
      if (flushing.get(path) === written) flushing.delete(path);
      if (existsSync(draft)) unlinkSync(draft);
    });
  flushing.set(path, written);
  return written;
}

async function stagedAside(path: string, content: string, flush: boolean): Promise<void> {
  if (!existsSync(dirname(path))) makeFolder(dirname(path));
  const file = openSync(path, 'w', 0o600);
  try {
    writeFileSync(file, content);
    if (flush)
      await new Promise<void>((resolve, reject) => fsync(file, (error) => (error ? reject(error) : resolve())));
  } finally {
    closeSync(file);
  }
}

/** Writes the file unless it exists, and says whether it did. Of several racers, one wins. */
export function createJson(path: string, value: unknown, { disposable = false } = {}): boolean {
  const draft = staged(path, JSON.stringify(value), !disposable);
  try {
    linkSync(draft, path);
    return true;
  } catch (error) {
    if (errorCode(error) === 'EEXIST') return false;
    throw error;
  } finally {
    unlinkSync(draft);
  }
}

export function remove(path: string): void {
  try {
    rmSync(path, { recursive: true, force: true });
  } catch {
    unlockFolders(path);
    rmSync(path, { recursive: true, force: true });
  }
}

/** A run may leave folders that not even their owner can empty, as Go's module cache does. No link is followed. */
export function unlockFolders(path: string): void {
  const stat = lstatSync(path, { throwIfNoEntry: false });
  if (!stat?.isDirectory()) return;
  if ((stat.mode & 0o700) !== 0o700) chmodSync(path, stat.mode | 0o700);
  for (const entry of readdirSync(path, { withFileTypes: true }))
    if (entry.isDirectory()) unlockFolders(join(path, entry.name));
}

function staged(path: string, content: string | Buffer, flush: boolean): string {
  const draft = `${path}.${process.pid}.tmp`;
  if (!existsSync(dirname(path))) makeFolder(dirname(path));
  writeFileSync(draft, content, { mode: 0o600, flush });
  return draft;
}
