// npm runs this before it packs or links the checkout, and after a plain `npm install`, which needs no build.
// An install from git runs it twice: once to install the clone's packages, and once to pack the clone.
import { existsSync, lstatSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';
import { installPackages, markInstalled } from './packages.js';

const { _PACOTE_NO_PREPARE_: isInstallingClone, npm_package_resolved: isPackedOrLinked } = process.env;

if (isInstallingClone && isPackedOrLinked) unlinkClone();
else if (isInstallingClone) markInstalled(process.cwd());
else if (isPackedOrLinked) {
  installPackages(process.cwd());
  await import('./build.js');
}

/**
 * npm 11 passes --global on to the clone's install. That puts a link to the clone where Handrail is about to be
 * unpacked, and the clone is then deleted. It would delete dependencies that were being unpacked there too, so
 * package.json names a bundled dependency: npm unpacks such a package before any other.
 */
function unlinkClone() {
  const { npm_config_global_prefix: prefix, npm_package_name: name } = process.env;
  const place = join(prefix, 'lib/node_modules', name);
  if (!existsSync(place) || !lstatSync(place).isSymbolicLink() || realpathSync(place) !== process.cwd()) return;
  unlinkSync(place);
  mkdirSync(place);
}
