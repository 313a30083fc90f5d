import { XMLParser } from 'fast-xml-parser';
import { Parser, type Result } from 'tap-parser';
import { clip } from '../text.ts';
import { kindOf } from './paths.ts';

export interface TestResult {
  name: string;
  outcome: 'passed' | 'failed' | 'skipped';
  /** Why it failed. */
  message?: string;
}

const MOST_CHARACTERS = 1500;

/** The tests in a JUnit XML report or in output that holds TAP. `undefined` if it is neither. */
export function parseResults(text: string): TestResult[] | undefined {
  const results = /^\s*(?:<\?xml|<testsuite)/.test(text) ? fromJUnit(text) : fromTap(text);
  // A failed hook is reported as if it were a test, as is a file that could not be loaded or that ran none.
  const groups = new Set(
    results?.flatMap(({ name }) =>
      [...name.slice(0, MOST_CHARACTERS).matchAll(/ > /g)].map(({ index }) => name.slice(0, index)),
    ),
  );
  const isHook = ({ name, outcome }: TestResult) =>
    outcome === 'failed' && (groups.has(name) || /"(?:before|after) (?:all|each)" hook/.test(name));
  return results
    ?.filter((result) => !isHook(result))
    .filter(
      ({ name }) => !(/^(?:\/.*|\S+)\.[cm]?[jt]sx?$/.test(name) && (name.startsWith('/') || kindOf(name) === 'test')),
    );
}

/** Runners put a test's groups before its name, or its parameters after it. */
export function resultsNamed(results: readonly TestResult[], planned: string): TestResult[] {
  const sure = results.filter(
    ({ name }) =>
      name === planned ||
      name.endsWith(` > ${planned}`) ||
      (/^[[(]/.test(name.replace(planned, '')) && name.startsWith(planned)),
  );
  // Jest and Mocha join groups with only a space, and a planner may do so too.
  return sure.length > 0
    ? sure
    : results.filter(
        ({ name }) => name.endsWith(` ${planned}`) || (name.includes(' ') && planned.endsWith(` ${name}`)),
      );
}

/** Whether a test file's text holds that test, under its name or the end of it. */
export function holdsTest(text: string, planned: string): boolean {
  const words = planned.split(' ');
  return (
    text.includes(planned) ||
    words.some((_, index) => [...'\'"`'].some((quote) => text.includes(quote + words.slice(index).join(' ') + quote)))
  );
}

interface Element {
  name?: string;
  message?: string;
  type?: string;
  '#text'?: string;
  testsuites?: Element[];
  testsuite?: Element[];
  testcase?: Element[];
  failure?: (Element | string)[];
  error?: (Element | string)[];
  skipped?: unknown;
}

const xml = new XMLParser({
  ignoreAttributes: false,
  attributeNamePrefix: '',
  htmlEntities: true,
  parseTagValue: false,
  isArray: (_name, _path, _isLeaf, isAttribute) => !isAttribute,
  stopNodes: ['*.system-out', '*.system-err'],
});

function fromJUnit(text: string): TestResult[] | undefined {
  const casesIn = ({ testsuites = [], testsuite = [], testcase = [] }: Element): Element[] =>
    testcase.concat([...testsuites, ...testsuite].flatMap(casesIn));
  try {
    return casesIn(xml.parse(text)).flatMap(({ name = '', failure, error, skipped }): TestResult[] => {
      const fault = (failure ?? error)?.at(0);
      if (fault === undefined) return [{ name, outcome: skipped === undefined ? 'passed' : 'skipped' }];
      const { type, message, '#text': detail }: Element = typeof fault === 'string' ? { message: fault } : fault;
      // This is pytest's entry for a file that it could not import.
      if (message === 'collection failure') return [];
      return [
        {
          name,
          outcome: 'failed',
          message: clip([type, message ?? detail].filter(Boolean).join(': '), MOST_CHARACTERS),
        },
      ];
    });
  } catch {
    return undefined;
  }
}

function fromTap(text: string): TestResult[] | undefined {
  if (!/^(?:TAP version \d+|1\.\.\d+)$/m.test(text)) return undefined;
  const results: TestResult[] = [];
  const note = ({ name, ok, skip, todo, diag }: Result) => {
    if (diag?.type === 'suite') return;
    if (skip || todo) results.push({ name, outcome: 'skipped' });
    else if (ok) results.push({ name, outcome: 'passed' });
    else
      results.push({
        name,
        outcome: 'failed',
        message: clip(
          [diag?.name, diag?.error ?? diag?.message].filter((part) => part && typeof part !== 'object').join(': '),
          MOST_CHARACTERS,
        ),
      });
  };
  const listen = (parser: Parser): Parser => parser.on('assert', note).on('child', listen);
  // The parser starts another for every four spaces that a line is indented by.
  const shallow = text.replace(/^ {400,}/gm, ' '.repeat(400));
  // A command may run several suites, one after another.
  for (const stream of shallow.split(/^(?=TAP version )/m)) listen(new Parser()).end(stream);
  return results;
}
