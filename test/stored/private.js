import { readdirSync, readFileSync } from 'node:fs';
import { homedir, hostname, tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { projectRoot } from '../support/temporal.js';
import { payloadsIn } from './histories.js';

/** Refuses a recording that names this machine or one of its folders. */
export function requireNothingPrivate(folder) {
  const own = [
    ...[projectRoot, `${homedir()}/`, join(tmpdir(), 'handrail-'), `@${hostname()}`],
    ...[process.execPath, process.env.HANDRAIL_TEMPORAL_CLI].map((program) => `${dirname(program)}/`),
  ].filter((name) => name !== '/usr/bin/');
  for (const entry of readdirSync(folder, { recursive: true, withFileTypes: true }).filter((each) => each.isFile())) {
    const path = join(entry.parentPath, entry.name);
    const text = (path.endsWith('.gz') ? gunzipSync(readFileSync(path)) : readFileSync(path)).toString('latin1');
    const found = own.find((name) => [text, ...payloadsIn(text)].some((each) => each.includes(name)));
    if (found) throw new Error(`${path} holds "${found}".`);
  }
}
