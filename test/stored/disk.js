// A machine's disk as two files: its text, to be read in a diff, and the rest.
import { isUtf8 } from 'node:buffer';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { createSync, extractSync } from 'tar';
import { parse, stringify } from 'yaml';
import { writeFiles } from '../support/machine.js';

/** Caches, logs, and what the scripted agent notes for other tests. */
const LEFT_OUT = /^(?:tmp|home|state\/compiled|state\/engine\/.*\.(?:log|out)|scripts\/.*\.(?:env|prompt))(?:\/|$)/;

export function saveDisk(disk, folder) {
  const entries = readdirSync(disk, { recursive: true, withFileTypes: true })
    .map((entry) => [relative(disk, join(entry.parentPath, entry.name)), entry])
    .filter(([path]) => !LEFT_OUT.test(path));
  const pathsOf = (isWanted) => entries.flatMap(([path, entry]) => (isWanted(entry, path) ? path : [])).sort();
  const files = pathsOf((entry) => entry.isFile()).map((path) => [path, readFileSync(join(disk, path))]);
  const isText = ([, bytes]) => isUtf8(bytes) && !bytes.includes(0);

  const text = {
    emptyFolders: pathsOf((entry, path) => entry.isDirectory() && readdirSync(join(disk, path)).length === 0),
    files: Object.fromEntries(files.filter(isText).map(([path, bytes]) => [path, bytes.toString()])),
  };
  writeFileSync(join(folder, 'disk.yaml'), stringify(text, { lineWidth: 0 }));
  const others = files.filter((file) => !isText(file)).map(([path]) => path);
  createSync({ cwd: disk, file: join(folder, 'disk.tar.gz'), gzip: { level: 9 }, portable: true }, others);
}

export const readDiskText = (folder) => parse(readFileSync(join(folder, 'disk.yaml'), 'utf8'), { uniqueKeys: false });

/** `edit` may change each text file. */
export function restoreDisk(disk, folder, edit) {
  const { emptyFolders, files } = readDiskText(folder);
  for (const path of emptyFolders) mkdirSync(join(disk, path), { recursive: true });
  writeFiles(disk, Object.fromEntries(Object.entries(files).map(([path, text]) => [path, edit(text)])));
  extractSync({ cwd: disk, file: join(folder, 'disk.tar.gz') });
}
