import type { TestResult } from './tests/results.ts';
import { clip, fenced, listed } from './text.ts';

/** The name under which a failed set-up command stands among the checks. No check can have it. */
export const SET_UP = '(set-up)';

export interface CheckRun {
  name: string;
  command: string;
  /** `null` when it passed; otherwise how it ended, such as "exit 1". */
  failure: string | null;
  tail: string;
  /** Paths that the sandbox seems to have denied it. */
  denied: string[];
  ms: number;
  /** The run's folder. */
  id: string;
  /** Present if they were asked for, and the runner gave them. */
  tests?: TestResult[];
}

export interface CheckResult {
  name: string;
  outcome: 'passed' | 'flaky' | 'failed';
  /** How long its first run took. */
  ms?: number;
  failsOnBase?: true;
  denied?: string[];
}

export interface Passes {
  first: CheckRun[];
  again: CheckRun[];
  onBase: CheckRun[];
}

/**
 * The checks to run again after `runs`: all up to the last one that has not passed.
 * The worktree is reset first, and a check may need what an earlier one builds.
 */
export function checksToRepeat(names: readonly string[], ...runs: CheckRun[][]): string[] {
  const passed = new Set(runs.flat().flatMap((run) => (run.failure === null ? [run.name] : [])));
  return names.slice(0, names.findLastIndex((name) => !passed.has(name)) + 1);
}

export function judgeChecks({ first, again, onBase }: Passes): CheckResult[] {
  const names = new Set([...first, ...again].map((run) => run.name));
  const results = [...names].map((name): CheckResult => {
    const runs = [...first, ...again].filter((run) => run.name === name);
    const ms = runs[0]?.ms;
    if (runs.every((run) => run.failure === null)) return { name, outcome: 'passed', ms };
    if (runs.some((run) => run.failure === null)) return { name, outcome: 'flaky', ms };
    const denied = runs.at(-1)?.denied ?? [];
    const failsOnBase = onBase.some((run) => run.name === name && run.failure !== null);
    return { name, outcome: 'failed', ms, ...(failsOnBase && { failsOnBase }), ...(denied.length > 0 && { denied }) };
  });
  return results.filter(({ name, outcome }) => name !== SET_UP || outcome !== 'passed');
}

export function allPassed(checks: readonly CheckResult[] | undefined): boolean {
  return checks !== undefined && checks.length > 0 && checks.every(({ outcome }) => outcome !== 'failed');
}

/** A long suite's last lines may hold none of its failures. */
export function withFailedTests({ tail, tests = [] }: CheckRun): string {
  const unseen = tests.filter(({ outcome, name }) => outcome === 'failed' && !tail.includes(name)).slice(0, 10);
  return [...unseen.map(({ name, message }) => `Failed further up: ${name}\n${message}`), tail].join('\n\n');
}

const LINES_SHOWN = 12;
const TELLS_OF_FAILURE = /\bnot ok\b|\bfail(?:ed|s|ure)?\b|error|panicked|assert|expected|actual|[✖✗×]/i;

/** A few lines that say why it failed. Runners end with totals, so the lines that name a failure come before those. */
export function outputToShow({ tail }: CheckRun): string {
  const lines = tail.split('\n').filter((line) => line.trim() !== '');
  const telling = lines.filter((line) => TELLS_OF_FAILURE.test(line));
  const chosen =
    lines.length > LINES_SHOWN && telling.length > 0 ? telling.slice(0, LINES_SHOWN) : lines.slice(-LINES_SHOWN);
  return chosen.map((line) => clip(line, 300)).join('\n');
}

/** What a person and the builder are told about the checks that failed. */
export function describeFailures(passes: Passes, base: string): { summary: string; output: string; feedback: string } {
  const failed = judgeChecks(passes).filter(({ outcome }) => outcome === 'failed');
  const titleOf = (name: string) => (name === SET_UP ? 'the set-up command' : `the check "${name}"`);
  const runOf = (name: string) => [...passes.first, ...passes.again].findLast((each) => each.name === name) as CheckRun;
  const reports = failed.map(({ name, failsOnBase }) => {
    const run = runOf(name);
    return [
      `Handrail ran ${titleOf(name)} on your commit in a clean worktree, and it failed (${run.failure}). The command:`,
      fenced(run.command),
      ...(failsOnBase
        ? [`It fails on the base branch, ${base}, too, so the cause may be older than your change.`]
        : []),
      'The end of its output:',
      fenced(withFailedTests(run) || '(it printed nothing)'),
    ].join('\n\n');
  });
  const summaries = failed.map(
    ({ name, failsOnBase }) => `${titleOf(name)} failed${failsOnBase ? ` (it fails on the base, ${base}, too)` : ''}`,
  );
  const output = failed
    .map(({ name }) => outputToShow(runOf(name)))
    .join('\n\n')
    .trim();
  return { summary: listed(summaries), output, feedback: reports.join('\n\n') };
}

const SHELL_WORDS = new Set(
  `cd set export source eval exec command test true false exit return if for while until case time echo printf read
  trap unset umask ulimit wait pushd type function select local declare readonly let shopt kill builtin hash`.split(
    /\s+/,
  ),
);

/** The program that a shell command starts with, where that is certain and must come from PATH. */
export function leadingProgram(command: string): string | undefined {
  const word = /^([A-Za-z][\w.-]*)(?:[ \t]+(?![(=\s])|$)/.exec(command)?.[1];
  return word && !SHELL_WORDS.has(word) && !command.includes('||') ? word : undefined;
}
