import { mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { type SchemaName, schemaText } from '../model/editor-schemas.ts';
import type { Repository } from '../model/record.ts';

/** Writes the schema that a file's `#:schema` line names. A copy in the repository is at the same path for every teammate. */
export function writeEditorSchema({ root }: Pick<Repository, 'root'>, name: SchemaName): void {
  const path = join(root, '.handrail', 'schemas', `${name}.json`);
  mkdirSync(dirname(path), { recursive: true });
  // A link in its place is replaced, and not followed.
  writeFileSync(`${path}.${process.pid}`, `${schemaText(name)}\n`, { flag: 'wx' });
  renameSync(`${path}.${process.pid}`, path);
}
