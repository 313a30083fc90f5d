// Whether new tests fail for the right reason, on code that has none of the story yet.
import { posix } from 'node:path';
import { listed, oneLine } from '../text.ts';
import { resultsNamed, type TestResult } from './results.ts';

export interface Outcome {
  name: string;
  failure: string | null;
  output: string;
  tests?: TestResult[];
}

interface Evidence {
  planned: readonly string[];
  /** The story and the plan's signatures. What they name is the story's to add. */
  promised: string;
  runs: readonly Outcome[];
  /** The same checks without the new tests. */
  onBase: readonly Outcome[];
}

// Node reports a missing export as a SyntaxError.
const SYNTAX =
  /(?:\b(?:SyntaxError|IndentationError|TabError)(?: \[\w+\])?: (?!.*(?:does not provide an export|Named export))|Transform failed|Parse failure|PARSE_ERROR|Failed to parse source|RollupError|error TS1\d{3}:|: [sS]yntax error|missing ',' before|(?:imported|declared) and not used|'.' expected|^error: (?:expected|unexpected|mismatched closing|this file contains))/;

const MISSING = [
  /(?:Cannot find (?:module|package|name)|No module named|cannot import name|export named|Named export|exported member|module '\S+' has no attribute|Failed to resolve import|unresolved imports?|cannot find (?:function|type|value|struct)|no method named) ['"`]([^'"`\n]+)/g,
  /(?:Failed to load url|undefined:|uninitialized constant|has no field or method|symbol: +(?:method|class|variable)) ([^\s()]+)/g,
  /fixture '(\w+)' not found/g,
  /(?<![\w$])([\w$]+)\)? is not a (?:function|constructor)/g,
  /(?:ReferenceError:|NameError: name) '?([\w$]+)'? is not defined/g,
];

/** A result of the old shape lacks these, which is a fair way to fail. */
const BUILT_INS = [Array, String, Number, Map, Set, Promise, Date].map(({ prototype }): object => prototype);

/** How type checkers and linters say that something is not there. */
const ABSENCE =
  /error TS\d+|no (?:attribute|member|name)|not (?:found|defined|exported|a known)|call-arg|unknown|unresolved|undefined|(?:unable to|cannot|could not be) (?:resolve|import|find)/i;

/** `faults` say what is wrong with the red, in a sentence each. `reported` are the planned tests that the runner will report on. */
export function judgeRed({ planned, promised, runs, onBase }: Evidence): { faults: string[]; reported: string[] } {
  const refused = (fault: string) => ({ faults: [fault], reported: [] });
  const failing = runs.filter(({ failure }) => failure);
  if (failing.length === 0)
    return refused('every check passes before any implementation, so the new tests are not run or prove nothing');

  const results = runs.flatMap(({ tests = [] }) => tests);
  const earlier = onBase.flatMap(({ tests = [] }) => tests);
  const earlierOutput = onBase.map(({ output }) => output).join('\n');
  const known = new Set([
    ...(promised.match(/[\w$]+/g) ?? []),
    ...(promised.match(/[\w$-]+/g) ?? []),
    ...missingIn(earlierOutput),
  ]);
  const strangers = (text: string) =>
    missingIn(text)
      .filter((name) => !known.has(name) && !BUILT_INS.some((prototype) => name in prototype))
      .map((name) => `"${name}" is missing, and is not among the plan's signatures`);

  const passes = (some: readonly TestResult[]) => some.filter(({ outcome }) => outcome === 'passed').length;
  const faults: string[] = [];
  const unrun: string[] = [];
  for (const name of planned) {
    const own = resultsNamed(results, name);
    const failed = own.find(({ outcome }) => outcome === 'failed');
    if (failed) faults.push(...strangers(failed.message ?? ''));
    // An older test may have the same name.
    else if (passes(own) > passes(resultsNamed(earlier, name)))
      faults.push(`"${name}" passes before any implementation`);
    else unrun.push(name);
  }

  const outputOf = (some: readonly Outcome[]) => some.map(({ output }) => output).join('\n');
  const plain = (line: string) => line.replace(/[\d.]+/g, '');
  const old = new Set(earlierOutput.split('\n').map(plain));
  const syntax =
    unrun.length > 0 &&
    outputOf(failing)
      .split('\n')
      .find((line) => SYNTAX.test(line.slice(0, 1000)) && !old.has(plain(line)));
  if (syntax) return refused(`a syntax error is not a valid red: ${oneLine(syntax.replace(/^[#E ]+/, ''))}`);
  if (unrun.length > 0) faults.push(...strangers(outputOf(failing)));

  // One that reported on the base and does not now has failed to compile.
  const reports = ({ name, tests }: Outcome) => tests ?? onBase.find((run) => run.name === name)?.tests;
  const reporting = outputOf(failing.filter(reports));
  const others = failing.filter((run) => !reports(run));
  const isExplained =
    unrun.length === 0 ||
    missingIn(reporting).length > 0 ||
    failing.some((run) => reports(run) && !run.tests && ABSENCE.test(run.output)) ||
    (unrun.length < planned.length && /stopping after \d|\bbail/i.test(reporting));
  if (!isExplained && others.length === 0)
    faults.push(`these tests did not run and fail: ${listed(unrun.map((name) => `"${name}"`))}`);
  // A linter's complaint about a frozen test could never be answered.
  for (const { name, output } of isExplained ? others : []) {
    const failedBefore = onBase.some((run) => run.name === name && run.failure);
    if (!failedBefore && !ABSENCE.test(output) && missingIn(output).length === 0)
      faults.push(`the check "${name}" fails on the new tests for another reason`);
  }
  return { faults: [...new Set(faults)], reported: planned.filter((name) => isExplained || !unrun.includes(name)) };
}

/** The last part of each missing symbol or module. */
function missingIn(output: string): string[] {
  const found = MISSING.flatMap((form) => [...output.matchAll(form)].map(([, name = '']) => name));
  return found.map(
    (name) =>
      posix
        .basename(name)
        .replace(/\.[cm]?[jt]sx?$/, '')
        .split(/\.|::/)
        .at(-1) ?? name,
  );
}
