import type compare from 'semver/functions/compare.js';

export interface Build {
  version: string;
  builtAt: number;
}

/** Filled in by the bundler. */
declare const BUILD: Build;

export const thisBuild = BUILD;

/** Positive if `a` is the later version. */
export function compareVersions(a: Build, b: Build): number {
  if (a.version === b.version) return 0;
  // Loaded only here, since it would add milliseconds to every command.
  return (require('semver/functions/compare.js') as typeof compare)(a.version, b.version);
}
