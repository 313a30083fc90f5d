import compare from 'semver/functions/compare.js';

export interface Build {
  version: string;
  builtAt: number;
}

/** Filled in by the bundler. */
declare const BUILD: Build;

export const thisBuild = BUILD;

/** Positive if `a` is the later version. */
export function compareVersions(a: Build, b: Build): number {
  return a.version === b.version ? 0 : compare(a.version, b.version);
}
