import { posix } from 'node:path';
import picomatch from 'picomatch';
import { type CompiledList, LOCK_FILES, outsideOf, testOf } from './compiled-list.ts';
import { canCompile } from './glob.ts';

const DEPENDENCY_FILES = new Set([...LOCK_FILES].flat(2));
const OTHER_DEPENDENCY_FILES =
  /^(?:requirements.*\.(?:txt|in)|setup\.(?:py|cfg)|pnpm-workspace\.yaml|pom\.xml|build\.gradle(?:\.kts)?|\.gitmodules|.*\.(?:prisma|patch))$/;

/** Whether a change to this path calls for the set-up command again. */
export function declaresDependencies(path: string): boolean {
  const name = posix.basename(path);
  return DEPENDENCY_FILES.has(name) || OTHER_DEPENDENCY_FILES.test(name) || /(?:^|\/)requirements\/.*\.txt$/.test(path);
}

/** Whether a path that set-up made holds only installed packages, which no change to the source makes stale. */
export function holdsDependencies(path: string): boolean {
  return /(?:^|\/)(?:node_modules|\.?venv|\.yarn(?:\/.*)?|\.pnp\..*|vendor|\.bundle|__pycache__|[^/]*\.egg-info)\/?$/.test(
    path,
  );
}

/** The changed paths that a story's file list does not allow. */
export function outsideFileList(changed: readonly string[], files: readonly string[] | null): string[] {
  return files === null ? [] : outsideOf(changed, compiled(files));
}

/** CI runs these with the repository's secrets as soon as they are pushed, and they decide what CI checks. */
export function isWorkflow(path: string): boolean {
  return /^\.github\/(?:workflows|actions)(?:\/|$)/.test(path);
}

export function unlistedWorkflows(changed: readonly string[], files: readonly string[] | null): string[] {
  const named = (files ?? []).filter((entry) => /^!?\.github(?:\/|$)/.test(entry));
  const workflows = changed.filter(isWorkflow);
  return named.some((entry) => !entry.startsWith('!')) ? outsideFileList(workflows, named) : workflows;
}

export const matcher = (files: readonly string[]) => testOf(compiled(files));

/** An entry is a file, a folder or a glob; one that starts with ! takes paths out again. */
export function compiled(files: readonly string[]): CompiledList {
  const sourcesOf = (entries: string[]) => {
    // Brackets and parentheses are ordinary in paths such as app/(shop)/[id], so they match only themselves.
    const globs = entries.filter(canCompile).map((entry) => entry.replace(/[[\]()+@!|]/g, '\\$&'));
    const all = [...globs, ...globs.filter(isPlainFolder).map((glob) => `${glob}/**`)];
    return all.map((glob) => picomatch.makeRe(glob, { dot: true }).source);
  };
  const listed = files.filter((entry) => !entry.startsWith('!'));
  const excepted = files.filter((entry) => entry.startsWith('!')).map((entry) => entry.slice(1));
  return {
    files,
    allowed: sourcesOf(listed.length > 0 || files.length === 0 ? listed : ['**']),
    excepted: sourcesOf(excepted),
  };
}

/** `src/*` means the files in src, and not the folders below it too. */
function isPlainFolder(glob: string): boolean {
  return !/[*?]/.test(glob.slice(glob.lastIndexOf('/') + 1));
}
