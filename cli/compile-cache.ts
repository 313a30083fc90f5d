// Runs the CLI's bundles with the code that V8 compiled the last time. Node's own cache is made before a
// module runs, so it lacks every function that is compiled lazily.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Script } from 'node:vm';
import { ifPossible, readCache, writeCache } from '../activities/state/cache.ts';
import { namesIn, remove } from '../activities/state/files.ts';
import { home, inHome } from '../activities/state/home.ts';
import { thisBuild } from '../model/build-info.ts';
import { EXIT } from '../model/errors.ts';

// It is code, so it lives in the state folder, where no agent can write.
const folder = inHome('compiled');
const build = `${thisBuild.builtAt}-`;
const libraries = new Map<string, unknown>();

// A cache a command, since reading what other commands compiled costs more than it saves.
const words = process.argv.slice(2).join(' ');
const command = /^(?:(?:story|loops|env|hosts|guard|wiki|team) )?[a-z]+(?![^ ])/.exec(words)?.[0];
run('cli.cjs', /--help|--version/.test(words) ? 'help' : `${command}`);

function run(file: string, cacheName: string): unknown {
  const filename = join(__dirname, file);
  const path = join(folder, `${build}${process.version}-${process.arch}-${cacheName}`);
  const cachedData = readCache(path);
  const script = new Script(readFileSync(filename, 'latin1'), { filename, cachedData });
  // A command that was refused has compiled only a part.
  if (!cachedData || script.cachedDataRejected)
    process.on('exit', (code) => code !== EXIT.input && code !== EXIT.bug && ifPossible(() => keep(path, script)));
  const loaded = { exports: {} };
  script.runInThisContext()(loaded, requireCached, pathToFileURL(filename).href);
  return loaded.exports;
}

function requireCached(name: string): unknown {
  if (!name.startsWith('./library-')) return require(name);
  if (!libraries.has(name)) libraries.set(name, run(name, name.slice('./'.length)));
  return libraries.get(name);
}

function keep(path: string, script: Script): void {
  if (!existsSync(home)) return;
  for (const name of namesIn(folder)) if (!name.startsWith(build)) remove(join(folder, name));
  writeCache(path, script.createCachedData());
}
