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
  for (const draft of flushing.get(path) ?? []) draft.isOvertaken = true;
}

/** The writes to each path that are under way, oldest first. */
const flushing = new Map<string, { isOvertaken: boolean }[]>();
let drafts = 0;

/** As `writeJson`, while other work goes on. Of several writes to a path, the one that began last holds. */
export async function writeJsonAside(path: string, value: unknown, { disposable = false } = {}): Promise<void> {
  const draft = `${path}.${process.pid}-${++drafts}.tmp`;
  const own = { isOvertaken: false };
  const earlier = flushing.get(path) ?? [];
  flushing.set(path, [...earlier, own]);
  try {
    await stagedAside(draft, JSON.stringify(value), !disposable);
    if (own.isOvertaken) return;
    renameOver(draft, path);
    for (const other of earlier) other.isOvertaken = true;
  } finally {
    const left = flushing.get(path)?.filter((each) => each !== own) ?? [];
    if (left.length > 0) flushing.set(path, left);
    else flushing.delete(path);
    if (existsSync(draft)) unlinkSync(draft);
  }
}

/** The old file is held open, so that the disk frees its blocks in the background. */
function renameOver(draft: string, path: string): void {
  const old = existsSync(path) ? openSync(path, 'r') : undefined;
  try {
    renameSync(draft, path);
  } finally {
    if (old !== undefined) close(old);
  }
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
  try {
    writeFileSync(draft, content, { mode: 0o600, flush });
  } catch (error) {
    if (existsSync(draft)) unlinkSync(draft);
    throw error;
  }
  return draft;
}
