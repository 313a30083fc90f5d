// Runs the CLI's bundle with the code that V8 compiled the last time. Node has a cache of its own only from 22 on.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Script } from 'node:vm';
import { ifPossible, namesIn, remove, replaceFile } from '../activities/state/files.ts';
import { home, inHome } from '../activities/state/home.ts';
import { thisBuild } from '../workers/build-info.ts';

// It is code, so it lives in the state folder, where no agent can write.
const folder = inHome('compiled');
const build = `${thisBuild.builtAt}-${process.version}-${process.arch}-`;
// A file a command, since reading what other commands compiled costs more than it saves.
const words = process.argv.slice(2).join(' ');
const command = /^(?:(?:story|loops|env|hosts|guard|wiki) )?[a-z]+(?![^ ])/.exec(words)?.[0];
const path = join(folder, `${build}${/--help|--version/.test(words) ? 'help' : command}`);

const filename = join(__dirname, 'cli.cjs');
const cachedData = ifPossible(() => readFileSync(path));
const script = new Script(readFileSync(filename, 'latin1'), { filename, cachedData });

if (!cachedData || script.cachedDataRejected) {
  process.on('exit', (code) => {
    // One that failed has compiled only a part.
    if (code !== 0 || !existsSync(home)) return;
    ifPossible(() => {
      for (const name of namesIn(folder)) if (!name.startsWith(build)) remove(join(folder, name));
      replaceFile(path, script.createCachedData());
    });
  });
}
script.runInThisContext()(require, require('node:url').pathToFileURL(filename).href);
