import { execFileSync } from 'node:child_process';
import { constants, openSync } from 'node:fs';
import { Socket } from 'node:net';
import { join } from 'node:path';
import { makeFolder, remove } from '../state/files.ts';

const BATCH = 32;

const stock: { reading: number; writing: number }[] = [];

/**
 * A real pipe, of which the caller closes the `writing` end. Node gives a child only sockets, on which Linux refuses
 * `> /dev/stderr`. It cannot make a pipe either, so `mkfifo` makes many at a time in `folder`, which is then removed.
 */
export function takePipe(folder: string, PATH: string | undefined): { reader: Socket; writing: number } {
  const pipe = stock.pop();
  if (pipe) return { reader: new Socket({ fd: pipe.reading, writable: false }), writing: pipe.writing };
  const paths = Array.from({ length: BATCH }, (_, index) => join(folder, `${index}`));
  remove(folder);
  makeFolder(folder);
  try {
    execFileSync('mkfifo', paths, { env: { PATH }, cwd: '/', stdio: 'pipe' });
    for (const path of paths) {
      const reading = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
      stock.push({ reading, writing: openSync(path, constants.O_WRONLY) });
    }
  } finally {
    remove(folder);
  }
  return takePipe(folder, PATH);
}
