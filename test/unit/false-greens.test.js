import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { fingerprintOf } from '../../model/repair/failure.ts';
import { faultsIn } from '../../model/tests/added-lines.ts';
import { canaryFor } from '../../model/tests/canary.ts';
import { askingForResults, filesRunBy } from '../../model/tests/commands.ts';
import { doubtsAbout } from '../../model/tests/green.ts';
import { kindOf } from '../../model/tests/paths.ts';
import { refusalOfCode, refusalOfTests } from '../../model/tests/protection.ts';
import { judgeRed } from '../../model/tests/red.ts';
import { parseResults, resultsNamed } from '../../model/tests/results.ts';
import { holds } from '../support/property.js';

test.each([
  [
    'test',
    'test/a.js a/__tests__/b.ts src/a.spec.tsx a_test.go test_a.py tests.py src/FooTest.java a/__snapshots__/b.snap spec/a_spec.rb',
  ],
  [
    'runner',
    'tests/conftest.py vitest.config.mts .mocharc.yml tox.ini a/.npmrc Makefile node_modules/a/b.js sitecustomize.py .gitattributes',
  ],
  ['code', 'src/latest.js src/contest.py testing.md src/attest_a.py package.json src/testimonials/a.js README.md'],
])('these are %s: %s', (kind, paths) => {
  expect(paths.split(' ').filter((path) => kindOf(path) !== kind)).toEqual([]);
});

const FILES = {
  'package.json': JSON.stringify({
    scripts: {
      pretest: 'node gen.js',
      test: 'npm run unit && tsc src/a.ts',
      unit: 'node --import ./setup.js --test',
      v: 'tsc && vitest run',
      loop: 'npm run loop',
    },
  }),
  'check.sh': 'set -e\n. ./lib.sh\ngrep x data.txt',
  Makefile: '.PHONY: all\nall: unit\n\nunit:\n\t@python3 run.py data.txt\n\nserve:\n\tnode gen.js\n',
  ...Object.fromEntries(
    ['gen.js', 'setup.js', 'lib.sh', 'run.py', 'data.txt', 'src/a.ts', 'web/go.js'].map((path) => [path, '']),
  ),
};
const read = (path) => FILES[path];

test.each([
  ['npm test', 'gen.js setup.js'],
  ['A=1 sh check.sh | tee log', 'check.sh lib.sh'],
  ['make', 'run.py'],
  ['make -j 2 serve; node src/a.ts', 'gen.js'],
  ['cd web && node "go.js"', 'web/go.js'],
  ['node --check gen.js; grep -f data.txt src/a.ts; npm run loop', ''],
])('the check %s runs the files: %s', (command, files) =>
  expect(filesRunBy(command, read).sort().join(' ')).toBe(files),
);

test.each([
  ['npm run v', 'npm run v -- --reporter=default'],
  ['pnpm v', 'pnpm v --reporter=default'],
  ['npx vitest run', 'npx vitest run --reporter=default'],
  ['npx vitest run | tee log', 'npx vitest run | tee log'],
  ['npm test', 'npm test'],
])('to have results, %s is run as %s', (typed, run) => {
  expect(askingForResults(typed, read, '/out', {}).command.replace(/ --reporter=junit.*/, '')).toBe(run);
});

const RUST = 'fn a() {}\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn b() { assert!(a()); }\n}\n';

test.each([
  ['package.json', '{"scripts": {"test": "a"}}', '{"dependencies": {"b": "^1"}, "scripts": {"test": "a"}}', false],
  ['package.json', '{"scripts": {"test": "a"}}', '{"scripts": {"test": "a", "pretest": "b"}}', true],
  ['package.json', '{"devDependencies": {"jest": "1"}}', '{"devDependencies": {"jest": "file:./mine"}}', true],
  ['package.json', '{}', '{"jest": {"testMatch": []}}', true],
  ['package.json', '{}', '{', true],
  ['pyproject.toml', '[project]\nname = "a"', '[project]\nname = "a"\ndependencies = ["b"]', false],
  ['pyproject.toml', '', '[project.entry-points.pytest11]\na = "b"', true],
  ['Cargo.toml', '[lib]', '[lib]\ntest = false', true],
  ['src/lib.rs', RUST, RUST.replace('a() {}', 'a() -> bool { true }'), false],
  ['src/lib.rs', RUST, RUST.replace('assert!(a());', ''), true],
  [
    'src/lib.rs',
    `${RUST}#[cfg(test)]\n#[allow(x)]\nmod b {\n  c();\n}`,
    `${RUST}#[cfg(test)]\n#[allow(x)]\nmod b {\n}`,
    true,
  ],
  ['src/lib.rs', '#[test]\nfn a() {\n  b();\n}\nfn b() {}', '#[test]\nfn a() {\n}\nfn b() {}', true],
  ['src/lib.rs', '#[test]\nfn a() {\n  b();\n}\nfn b() {}', '#[test]\nfn a() {\n  b();\n}\nfn b() { c() }', false],
  ['calc/go.mod', '', 'module a', true],
  ['src/lib.rs', RUST, RUST.replace('#[test]', '#[test]\n#[ignore]'), true],
])('a change to %s from %j to %j is refused: %s', (path, before, after, isRefused) => {
  expect(refusalOfCode(path, 'code', before, after) !== undefined).toBe(isRefused);
});

test('a test author may add lines to an existing test and change its imports, and may remove no other line', () =>
  holds(fc.uniqueArray(fc.stringMatching(/^check\(\d{1,3}\)$/), { minLength: 1 }), fc.nat(), (lines, number) => {
    const original = ['import { a } from "a"', ...lines].join('\n');
    const refusalOf = (now) =>
      refusalOfTests('test', { original, before: original }, ['import { a, b } from "a"', ...now].join('\n'));
    expect(refusalOf(lines.toSpliced(number % lines.length, 0, 'more()'))).toBeUndefined();
    expect(refusalOf(lines.toSpliced(number % lines.length, 1))).toBeDefined();
  }));

test.each([
  ['a.js', 'x(); // TODO later', true],
  ['a.py', '# FIXME(me)', true],
  ['a.js', "const status = 'TODO';", false],
  ['a.js', "  TODO: 'todo',", false],
  ['a.js', "throw new Error('TODO: later');", true],
  ['a.py', 'if "pytest" in sys.modules:', true],
  ['a.js', "if (process.env.NODE_ENV === 'test') return;", true],
  ['a.js', 'const todoList = TODOS;', false],
  ['package-lock.json', '"integrity": "a//XXX/b"', false],
  ['a.js', 'if (process.env.VITEST) return 1;', true],
  ['a.js', 'assert.equal(a, b); if (assert.ok === c) process.exit(1);', false],
  ['main.go', '\tos.Exit(0)', true],
])('in %s, the line %s goes back: %s', (path, text, goesBack) => {
  expect(faultsIn([{ path, text }], ['marker', 'runner', 'exit'])).toHaveLength(Number(goesBack));
});

test.each([
  ['t.js', 'run(); process.exit(failed ? 1 : 0);'],
  ['t.js', "test.only('a', () => {});"],
  ['t.sh', 'if true; then exit 0; fi'],
  ['t.rb', 'puts 1'],
])('%s, which holds %s, gets no canary that it would never reach', (path, text) =>
  expect(canaryFor(path, text, 1)).toBeUndefined(),
);

test('a file with a harness of its own gets a canary that the harness cannot swallow', () => {
  expect(canaryFor('t.js', "function test(name, run) {}\ntest('a', () => {});", 1).alone).toMatch(/^\s*throw /);
});

test('results are read from nested TAP amid other output, and from JUnit XML', () => {
  const tap =
    "> a\nTAP version 13\n# Subtest: group\n    ok 1 - a \\# b\n    ok 2 - c # SKIP\n    1..2\nok 1 - group\n  ---\n  type: 'suite'\n  ...\nok 2 - test/empty.test.js\n1..2\nTAP version 13\nnot ok 1 - d\n  ---\n  error: no\n  ...\n1..1\n";
  const xml =
    '<?xml version="1.0"?><testsuites><testsuite><testcase name="a # b"/><testcase name="c"><skipped/></testcase><testsuite><testcase name="d"><failure message="no"/></testcase></testsuite></testsuite></testsuites>';
  const expected = [
    { name: 'a # b', outcome: 'passed' },
    { name: 'c', outcome: 'skipped' },
    { name: 'd', outcome: 'failed', message: 'no' },
  ];
  expect([tap, xml, 'ok then'].map(parseResults)).toEqual([expected, expected, undefined]);
});

test('no output makes the reading of results throw', () =>
  holds(
    fc.array(
      fc.oneof(
        fc.string(),
        fc.constantFrom(
          '<testsuite>',
          '<testcase',
          '<failure/>',
          '/>',
          'TAP version 13\n',
          '1..1\n',
          'not ok',
          '  ---\n',
          '    ',
          '\n',
          'Bail out!',
        ),
      ),
    ),
    (parts) => {
      expect(parseResults(parts.join('')) ?? []).toBeInstanceOf(Array);
    },
  ));

const results = (text) =>
  text
    .split(', ')
    .filter(Boolean)
    .map((each) => ({ name: each.split(' ')[0], outcome: each.split(' ')[1] }));

test.each([
  ['a failed, b passed', 'a passed, b passed', 0],
  ['a failed, b passed', 'b passed', 1],
  ['a failed', 'a skipped, b passed', 1],
  ['a failed, b skipped', 'a passed, b skipped', 0],
  ['of-1 failed', 'of-2 passed', 0],
  ['', 'a failed', 1],
])('from %s to %s there are %d doubts', (earlier, now, count) => {
  expect(doubtsAbout(results(now), { earlier: results(earlier), planned: [] })).toHaveLength(count);
});

test.each([
  ['✔ reports a syntax error\n--- FAIL: TestCut', undefined],
  ["E  fixture 'nofix' not found", /"nofix" is missing/],
  ['TypeError: assert.eqaul is not a function', /"eqaul" is missing/],
  ['TypeError: (0 , import_a.Cut) is not a function\nTypeError: rows.map is not a function', undefined],
  ["ATest.java:[5,9] ';' expected", /syntax error/],
  ['./a_test.go:5:2: undefined: Cut', undefined],
  ['./a_test.go:5:2: undefined: Cute', /"Cute" is missing/],
  ['./a_test.go:5:2: syntax error: unexpected }', /syntax error/],
  ['error[E0432]: unresolved import `slug::Cut`', undefined],
  ["SyntaxError: The requested module './a.js' does not provide an export named 'Cut'", undefined],
])('without results, the red "%s" has the fault %s', (output, fault) => {
  const { faults } = judgeRed({
    planned: ['TestCut'],
    promised: 'func Cut()',
    runs: [{ name: 'test', failure: 'exit 1', output }],
    onBase: [],
  });
  expect(faults).toEqual(fault ? [expect.stringMatching(fault)] : []);
});

test('timings, addresses and temporary paths never make a failure new, and a count does', () =>
  holds(fc.nat(), fc.nat(), fc.stringMatching(/^\w{6}$/), (a, b, name) => {
    const output = (n, failed) =>
      `${failed} failed in ${n / 100}s\n  duration_ms: ${n / 7}\nStart at 10:${10 + (n % 50)}:01\n<Box at 0x${n.toString(16)}> /tmp/${name}${n}/a.txt (${n}ms)\nreal\t${n % 3}m0.${n}s\nhttp://127.0.0.1:${40000 + (n % 999)}/ (node:${n})`;
    expect(fingerprintOf(output(a, 3))).toBe(fingerprintOf(output(b, 3)));
    expect(fingerprintOf(output(a, 3))).not.toBe(fingerprintOf(output(a, 2)));
  }));

test("a package manager's own words do not make a silent check speak", () => {
  expect(fingerprintOf('\n> app@1.0.0 test\n> node check.js\n\nmake: *** [Makefile:2: test] Error 1\n')).toBeNull();
});

const red = (name, output, tests) => ({ name, failure: 'exit 1', output, tests: tests && results(tests) });

test.each([
  [
    'a type checker misses the new symbol',
    [red('test', '', 'a failed, b failed'), red('types', 'Module "slug" has no attribute "cut"')],
    0,
    'a b',
  ],
  ['a linter dislikes the tests', [red('test', '', 'a failed, b failed'), red('lint', 'Line too long')], 1, 'a b'],
  ['one test is for a runner that reports nothing', [red('test', '', 'a failed'), red('web', '1 failing')], 0, 'a'],
  ['the runner stops at the first failure', [red('test', 'stopping after 1 failures', 'a failed')], 0, 'a b'],
  ['one test is never run', [red('test', '', 'a failed')], 1, 'a'],
])('a red in which %s', (_, runs, count, reported) => {
  expect(judgeRed({ planned: ['a', 'b'], promised: 'cut', runs, onBase: [] })).toEqual({
    faults: Array(count).fill(expect.any(String)),
    reported: reported.split(' '),
  });
});

test('a Python script that ends the program itself gets no canary after that', () => {
  expect(canaryFor('run.py', 'sys.exit(1 if failed else 0)', 1).alone).not.toContain('__main__');
});

test.each([
  ['calc > muls it', 'muls it'],
  ['calc muls it', 'muls it'],
  ['muls it', 'calc muls it'],
  ['each(int)[1]', 'each'],
  ['test_a[1-2]', 'test_a'],
])('the result "%s" is of the planned test "%s"', (name, planned) => {
  expect(resultsNamed([{ name }, { name: `${planned}s` }], planned)).toEqual([{ name }]);
});

test("a group's failed hook is no test", () => {
  const xml =
    '<testsuite><testcase name="db > reads"/><testcase name="db"><failure message="x"/></testcase></testsuite>';
  expect(parseResults(xml)).toEqual([{ name: 'db > reads', outcome: 'passed' }]);
});
