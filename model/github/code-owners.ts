import picomatch from 'picomatch';
import { canCompile } from '../glob.ts';

export const CODE_OWNERS_FILES = ['.github/CODEOWNERS', 'CODEOWNERS', 'docs/CODEOWNERS'];

export interface OwnerRule {
  pattern: string;
  /** Empty for a rule that takes paths out of an earlier one. */
  owners: string[];
}

export function parseCodeOwners(text: string): OwnerRule[] {
  return text.split('\n').flatMap((line) => {
    const [pattern = '', ...owners] = line.replace(/(?:^|\s)#.*/, '').match(/(?:\\.|\S)+/g) ?? [];
    // GitHub skips a line that it cannot read.
    if (!canCompile(pattern) || pattern.startsWith('!') || !owners.every((owner) => owner.includes('@'))) return [];
    return { pattern: pattern.replaceAll('\\ ', ' '), owners };
  });
}

/** The paths that have owners. The last rule that matches decides. */
export function ownedPaths(
  paths: readonly string[],
  rules: readonly OwnerRule[],
): { path: string; owners: string[] }[] {
  const matchers = rules.map(({ pattern, owners }) => ({ owners, matches: matcherFor(pattern) }));
  return paths.flatMap((path) => {
    const owners = matchers.findLast(({ matches }) => matches(path))?.owners;
    return owners?.length ? { path, owners } : [];
  });
}

/** As in .gitignore, but with no character ranges, and `docs/*` leaves out the folders below docs. */
function matcherFor(pattern: string): (path: string) => boolean {
  const name = pattern.replace(/^\/|\/$/g, '').replace(/(?<!\\)[[\]()+@!|{}]/g, '\\$&') || '**';
  const glob = pattern.slice(0, -1).includes('/') ? name : `**/${name}`;
  const globs = [...(pattern.endsWith('/') ? [] : [glob]), ...(pattern.endsWith('/*') ? [] : [`${glob}/**/*`])];
  return picomatch(globs, { dot: true });
}
