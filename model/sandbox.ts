/** What the person's command found out about containing this repository's runs. */
export interface Sandbox {
  /** `bwrap` or `sandbox-exec`. */
  program: string;
  writable: string[];
  hidden: string[];
}

/** A folder in which an agent keeps its conversations, beside the user's settings and sign-in. */
export interface AgentState {
  folder: string;
  /** Matches the names in it that the agent needs and must not change, since the user's own sessions obey them. */
  settings: string;
  /** The files in it that hold the sign-in, which the agent must be able to refresh. */
  signIn: string[];
  /** A further settings file, beside the folder. */
  beside?: string;
  /** On macOS, its sign-in is in the keychain. */
  usesKeychain?: true;
}

/** What one run may touch. All else can be read, and not written. */
export interface Policy {
  cwd: string;
  /** A folder that is removed when the run ends. */
  scratch: string;
  env: Record<string, string>;
  writable: string[];
  /** Read-only, even where it lies in something writable or hidden. */
  readable: string[];
  hidden: string[];
  /** Paths that the run names. They stay visible though the folder for temporary files is replaced. */
  mentioned: string[];
  /** Files to show in place of others, as [shown, in place of]. */
  substitutes: [string, string][];
  /** Each with the folder of Handrail's that stands in for it, where the sandbox can do that. */
  agentState: (AgentState & { standIn: string })[];
}

export function isWithin(path: string, folder: string): boolean {
  return (
    path.startsWith(folder) && (path.length === folder.length || path[folder.length] === '/' || folder.endsWith('/'))
  );
}

/** The paths that a failed run's output says it could not write or find, because of the sandbox. */
export function deniedPaths(output: string, isHidden: (path: string) => boolean): string[] {
  const pathsIn = (line: string) =>
    [...line.matchAll(/'(\/[^']+)'|"(\/[^"]+)"|‘(\/[^’]+)’|`(\/[^`]+)`|(?<![\w.])(\/[^\s:'"`,)]+)/g)].map((match) =>
      match.slice(1).join(''),
    );
  const lines = output.split('\n').map((line) => line.slice(0, 1000));
  const denied = lines.flatMap((line, index) => {
    // A shell names itself first, and some tools name the path on a line before the cause.
    const refused = /read-only file system|EROFS|operation not permitted|device or resource busy/i.test(line);
    if (refused)
      return lines
        .slice(Math.max(0, index - 3), index + 1)
        .flatMap(pathsIn)
        .slice(-1);
    return /no such file|ENOENT|not found/i.test(line) ? pathsIn(line).filter(isHidden) : [];
  });
  return [...new Set(denied)].slice(0, 5);
}

export function describeDenied(paths: readonly string[]): string {
  return `The sandbox denied ${paths.join(', ')}. To allow a path, list it as writable under [sandbox].`;
}
