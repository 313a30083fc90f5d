import { join } from 'node:path';
import { installPackages } from '../../scripts/packages.js';
import { projectRoot } from './temporal.js';

const folder = join(projectRoot, 'test/packages');

/** A path among the packages of test/packages, which are installed first if need be. */
export function inLargePackages(...parts) {
  installPackages(folder);
  return join(folder, 'node_modules', ...parts);
}
