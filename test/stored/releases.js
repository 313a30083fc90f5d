import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const folderOf = (version) => fileURLToPath(new URL(`releases/${version}`, import.meta.url));

export function releaseIn(folder) {
  const read = (...path) => readFileSync(join(folder, ...path), 'utf8');
  /** A subfolder's texts, by their names without the extension. */
  const texts = (name) =>
    Object.fromEntries(readdirSync(join(folder, name)).map((file) => [file.replace(/\.[^.]*$/, ''), read(name, file)]));
  return { folder, texts, json: (name) => JSON.parse(read(name)) };
}

/** Every release that has been recorded, after its version. */
export const releases = () => readdirSync(folderOf('')).map((version) => [version, releaseIn(folderOf(version))]);
