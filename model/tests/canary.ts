// A canary is a test that must fail. If a check stays green with one at the end of a file that it runs, its green is false.
import { isShellScript } from './commands.ts';

export interface Canary {
  path: string;
  /** What the check prints if it gets there. No source holds it, so a linter's quotation is not taken for it. */
  cry: string;
  appended: string;
  /** The file with nothing but the canary, which shows whether the check runs that file at all. */
  alone: string;
}

const FRAMEWORK = `['"](?:node:test|vitest|@jest/globals|bun:test|mocha)['"]`;
const FRAMEWORK_IMPORT = new RegExp(
  String.raw`^(?:import [^;'"]*?from ${FRAMEWORK}|(?:const|let|var) [^;='"]*= require\(${FRAMEWORK}\));?`,
  'gm',
);

/** A file that ends the program itself would never get to the canary. */
const OWN_EXIT = /\b_?exit\b(?!\([1-9]\d*\)| [1-9])|SystemExit|\b(?:unittest|pytest)\.main\(|^[ \t]*exec /m;

/** `undefined` for a file whose language or habits leave no place for one. */
export function canaryFor(path: string, text: string, number: number): Canary | undefined {
  const [start, end] = ['handrail-canary', `-${number}-sang`];
  const made = (body: string, head = '') => ({
    path,
    cry: start + end,
    appended: `${text}\n${body}\n`,
    alone: `${head}\n${body}\n`,
  });
  const cry = `"${start}" + "${end}"`;
  if (path.endsWith('.py')) {
    const asScript = OWN_EXIT.test(text) ? '' : `\nif __name__ == "__main__":\n    raise SystemExit(${cry})`;
    return made(
      `import unittest as _unittest\nclass TestZzCanary(_unittest.TestCase):\n    def test_canary(self):\n        self.fail(${cry})${asScript}`,
    );
  }
  if (isShellScript(path, text))
    return OWN_EXIT.test(text) ? undefined : made(`echo "${start}""${end}"; exit 1`, /^#!.*/.exec(text)?.[0]);
  if (!/\.[cm]?[jt]sx?$/.test(path) || /\.only\b|\bonly: *true/.test(text)) return undefined;

  const imports = text.match(FRAMEWORK_IMPORT)?.join('\n') ?? '';
  const isOwn = (name: string) =>
    new RegExp(String.raw`^(?:import|const|let|var|(?:async )?function)\b[^;=('"]*\b${name}\b`, 'm').test(
      text.replace(FRAMEWORK_IMPORT, ''),
    );
  const register = ['test', 'it'].find(
    (name) => new RegExp(String.raw`^[ \t]*${name}\(`, 'm').test(text) && !isOwn(name),
  );
  if (register) return made(`${register}('canary', () => { throw new Error(${cry}); });`, imports);
  return /process\.exit\((?![1-9]\d*\))/.test(text)
    ? undefined
    : made(`throw new Error(${cry});`, /^#!.*/.exec(text)?.[0]);
}
