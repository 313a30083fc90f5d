import type { Wish } from '../agentenv/versions.ts';

export interface Named {
  name: string;
  source: string;
}

/** What one kind of file says that the machine needs. */
export interface Needs {
  wishes?: Wish[];
  system?: Named[];
  variables?: Named[];
  /** What the code asks for and does not get. */
  remarks?: string[];
}

export function namedIn(source: string, names: readonly string[]): Named[] {
  return names.map((name) => ({ name, source }));
}

export const PACKAGE_NAME = /^[a-z0-9][a-z0-9+.-]*[a-z0-9+]$/;

/** The packages that a script installs with apt. */
export function aptPackagesIn(script: string): string[] {
  const commands = script.replace(/\\\r?\n/g, ' ').matchAll(/\bapt(?:-get)?(?: +-\S+)* +install +([^\n;&|#>]*)/g);
  return [...commands].flatMap(([, words = '']) =>
    words
      .replace(/\$\{\{.{0,300}?\}\}|(?<!\S)-[ot] +\S+/g, '$')
      .split(/\s+/)
      .map((word) => word.replace(/=.*/, ''))
      .filter((word) => PACKAGE_NAME.test(word)),
  );
}
