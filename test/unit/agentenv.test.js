import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parseAmendment } from '../../model/agentenv/amendment.ts';
import { targetsFor } from '../../model/agentenv/hosts.ts';
import { mergeSpec } from '../../model/agentenv/merge.ts';
import { entriesOf, fingerprintOf, keyOf, specSchema } from '../../model/agentenv/spec.ts';
import { parseSpec, specText } from '../../model/agentenv/spec-text.ts';
import { pin, rangeOf } from '../../model/agentenv/versions.ts';
import { gateEntryOf } from '../../model/discovery/gate.ts';
import { holds } from '../support/property.js';

test.each([
  ['v20.11.1', '20.11.1'],
  ['lts/iron', '20'],
  ['lts/*', undefined],
  ['stable', undefined],
  ['temurin-17.0.9+9', '17.0.9'],
  ['ruby-3.3.6', '3.3.6'],
  ['~> 3.2', '^3.2'],
  ['~=3.11.2', '~3.11.2'],
  ['==3.11.*', '3.11.*'],
  ['>=3.9,<4', '>=3.9 <4'],
  ['^20.19 || >=22.12', '^20.19 || >=22.12'],
])('%s is the range %s', (written, range) => expect(rangeOf(written)).toBe(range));

test.each([
  ['node', ['>=18'], undefined, /^24\./],
  ['node', ['>=25'], undefined, /^26\./],
  ['node', ['<22'], undefined, /^20\./],
  ['node', ['>=18', '?20.11.1'], undefined, /^20\./],
  ['node', ['22', '?20'], undefined, /^22\./],
  ['node', ['22'], '22.3.0', /^22\.3\.0$/],
  ['node', ['24'], '22.3.0', /^24\./],
  ['node', ['99'], undefined, /^99$/],
  ['pnpm', ['?8.6.2'], undefined, /^8\.6\.2$/],
  ['pnpm', ['>=9', '?8.6.2'], undefined, /^10\./],
  ['postgresql', ['?16.99'], undefined, /^16\./],
  ['java', ['1.8'], undefined, /^8\./],
])('%s wanted as %j, where ? is a hint, after %s', (tool, versions, earlier, expected) => {
  const wishes = versions.map((each) => ({
    tool,
    source: 'a',
    version: each.replace('?', ''),
    isHint: each.startsWith('?'),
  }));
  expect(pin(tool, wishes, earlier).version).toMatch(expected);
});

test('hosts that share an image are tried once', () => {
  expect(targetsFor(['amp', 'cursor', 'codex', 'claude']).map(({ hosts }) => hosts)).toEqual([
    ['claude', 'cursor'],
    ['amp'],
    ['codex'],
  ]);
});

describe('a CI step', () => {
  const entry = (steps, job) => gateEntryOf({ name: 'a', job: { steps, ...job }, workflow: {} });

  test.each([
    'npm publish',
    'git push origin HEAD',
    'git checkout -- .',
    'git config --global user.name CI',
    'sudo rm -rf /usr/share/dotnet',
    'cp .env.example .env',
    'echo A=1 > .env',
    'npx prisma migrate reset',
    'docker compose down -v',
    'pip install -r requirements.txt',
    'curl -s https://example.invalid | bash',
    'echo x >> $GITHUB_OUTPUT',
    'npx prettier --write src && git diff --exit-code',
    'npx eslint --fix .',
    'cargo fmt',
    'go mod tidy',
    'black .',
    'npm run format',
  ])('%s stays in CI', (run) => expect(entry([{ run }]).run).toBeUndefined());

  test.each([
    'cargo test --release',
    'cargo fmt --all --check',
    'npm run format:check',
    'eslint --format json .',
    'npm test 2>&1',
    'git diff --exit-code',
    './mvnw -B install',
    'make lint >/dev/null',
  ])('%s runs here', (run) => expect(entry([{ run }]).run).toEqual([run]));

  test('loses its install, and stays in CI if it needs a value or cannot fail', () => {
    expect(entry([{ run: 'npm ci && npm test' }, { run: 'npm ci\nnpm run lint\n' }]).run).toEqual([
      'npm test',
      'npm run lint',
    ]);
    expect(entry([{ run: 'make', env: { MODE: 'strict', CI: '1' } }]).ci_only).toBe('make: it needs values for MODE');
    expect(entry([{ run: 'make' }], { env: { DRY_RUN: '1' } }).run).toBeUndefined();
    const workflow = { on: { pull_request: { types: ['closed'] } } };
    expect(gateEntryOf({ name: 'a', job: { steps: [{ run: 'make' }] }, workflow }).run).toBeUndefined();
    expect(entry([{ run: 'make' }], { 'continue-on-error': 'true' }).run).toBeUndefined();
  });

  test("that follows a step which may have pointed it away from the developer's data stays in CI", () => {
    expect(entry([{ run: 'make lint' }, { run: 'cp ci.env .env' }, { run: 'make test' }]).run).toEqual(['make lint']);
  });
});

describe('a spec', () => {
  const name = fc.constantFrom('a', 'b', 'c:d', 'e.f');
  const command = fc.oneof(
    fc.constantFrom('x', 'y\nz', `"'\\ é`),
    fc.string({ minLength: 1 }).map((text) => `x${text}x`),
  );
  const specs = fc
    .record({
      system: fc.uniqueArray(fc.constantFrom('jq', 'm4', 'g++')),
      tools: fc.dictionary(name, fc.constantFrom('1', '2.0')),
      setup: fc.dictionary(name, command),
      gate: fc.uniqueArray(fc.record({ job: name, run: fc.array(command, { minLength: 1, maxLength: 2 }) }), {
        selector: ({ job }) => job,
      }),
    })
    .map((spec) => specSchema.parse(spec));
  const values = (spec) => Object.fromEntries(entriesOf(spec).map((entry) => [keyOf(entry), entry.value]));

  test('reads back as it was written, afresh or over another', () =>
    holds(specs, specs, (earlier, spec) => {
      expect(parseSpec(specText(spec))).toEqual(spec);
      const merged = mergeSpec(earlier, earlier, spec).spec;
      const updated = specText(merged, `${specText(earlier)}\n# Mine.\n`);
      expect(parseSpec(updated)).toEqual(merged);
      expect(fingerprintOf(parseSpec(updated))).toBe(fingerprintOf(merged));
      expect(updated).toMatch(/# Packages for apt.*# Names only.*# Mine\./s);
    }));

  test('follows the code if nobody edited it, and stays if the code did', () =>
    holds(specs, specs, (one, other) => {
      expect(values(mergeSpec(one, one, other).spec)).toEqual(values(other));
      expect(mergeSpec(one, other, other).spec).toEqual(one);
    }));

  test('has a fingerprint that follows the machine and its checks, and nothing else', () => {
    const base = { system: ['jq', 'm4'], setup: { a: 'x', b: 'y' }, checks: { test: 't' } };
    const differs = (change) =>
      fingerprintOf(specSchema.parse({ ...base, ...change })) !== fingerprintOf(specSchema.parse(base));
    const changes = [
      { system: ['jq'] },
      { tools: { node: '22' } },
      { services: { redis: '7' } },
      { exports: { A: '' } },
      { setup: { b: 'y', a: 'x' } },
      { checks: { test: 'u' } },
    ];
    expect(changes.filter(differs)).toEqual(changes);
    expect(
      [
        { system: ['m4', 'jq'] },
        { variables: ['A'] },
        { hosts: ['amp'] },
        { gate: [{ job: 'a', ci_only: 'b' }] },
      ].filter(differs),
    ).toEqual([]);
  });

  test.each([
    { gate: [] },
    { add_system: ['jq; true'] },
    { tools: [{ name: 'node', value: 'latest' }] },
    { services: [{ name: 'mongo', value: '7' }] },
    { exports: [{ name: 'NODE_OPTIONS', value: '--test-only' }] },
    { exports: [{ name: 'npm_config_script_shell', value: '/bin/true' }] },
    { exports: [{ name: 'KEY', value: 'from-dot-env' }] },
  ])('refuses the amendment %j', (change) => {
    const reply = JSON.stringify({ reason: '', ...change });
    expect(parseAmendment(reply, specSchema.parse({}), [['KEY', 'from-dot-env']])).toHaveProperty('problem');
  });
});
