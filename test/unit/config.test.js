import { expect, test } from 'vitest';
import { configSchema } from '../../model/config.ts';
import { configText } from '../../model/config-template.ts';
import { discoverCommands } from '../../model/discovery/projects.ts';
import { Sources } from '../../model/discovery/sources.ts';
import { messageOf } from '../../model/errors.ts';
import { parseToml } from '../../model/toml.ts';

const parse = (text) => parseToml(text, 'config.toml', configSchema);
function refusal(text) {
  try {
    return parse(text);
  } catch (error) {
    return messageOf(error);
  }
}

test('the defaults', () => {
  expect(parse('')).toMatchObject({
    publish: 'local',
    worktree: { parallel_checks: true },
    agents: { builder: 'claude', reviewer: 'auto', parallel: 4, timeout: 60 * 60_000, idle_timeout: 10 * 60_000 },
    review: { max_cycles: 2 },
    sandbox: { mode: 'on' },
    budget: { per_story_usd: 60, per_day_usd: 100, runs_per_day: 200 },
  });
});

test.each([
  ['# max_cycle\n[review]\nmax_cycle = 2', /:3: there is no setting "review.max_cycle".*"max_cycles"/s],
  ['[agents]\nmax_cycles = 2', /:2:.*Move it under \[review\]/s],
  ['[review]\nbase = "main"', /:2:.*top of the file/s],
  ['\n[check]\ntest = "x"', /:2:.*Change it to "checks"/s],
  ['[agent.mine]\ncommand = ["x"]\nenvs = []', /:3:.*Change it to "env"/s],
  ['[agent.mine]\ncommand = "sh agent.sh"', /:2: agent.mine.command must be a list/],
  ['[agent.mine]\nenv = []', /:1: agent.mine needs a command/],
  ['[agents]\nbuilder = "cluade"', /:2: agents.builder must be one of claude, codex, cursor, amp, not "cluade"/],
  ['[review]\nmax_cycles = -1', /:2:.*from 0 to 10/],
  ['[review]\nmax_cycles = inf', /:2:.*from 0 to 10/],
  ['[agents]\ntimeout = "5 fortnights"', /:2:.*with its unit/],
  ['[agents]\ntimeout = "1h30x"', /:2:.*with its unit/],
  ['[agents]\ntimeout = "1h30"', /:2:.*with its unit/],
  ['[agents]\nidle_timeout = "0s"', /:2:.*with its unit/],
  ['[worktree]\nenv = [\n"A",\n"B=1",\n]', /:2:.*without their values/],
  ['[worktree]\ncopy = ["../.ssh"]', /:2:.*inside the repository/],
  ['[checks]\ntest = ""', /:2: checks.test must be text/],
  ['[checks]\ntest = “x”', /:2:.*straight quotes/s],
])('%j is refused', (text, message) => {
  expect(refusal(text)).toMatch(message);
});

const manifest = (scripts, rest) => JSON.stringify({ scripts, ...rest });
const TESTED = manifest({ test: 'vitest' });

test.each([
  [{ 'package.json': TESTED, 'package-lock.json': '' }, { test: 'npm test' }, 'npm ci'],
  [{ 'package.json': TESTED }, { test: 'npm test' }, undefined],
  [
    { 'package.json': manifest({ test: 'x' }, { dependencies: { a: '1' } }) },
    { test: 'npm test' },
    'npm install --no-package-lock',
  ],
  [{ 'package.json': manifest({ test: 'echo "Error: no test specified" && exit 1' }) }, {}, undefined],
  [
    { 'package.json': manifest({ typecheck: 'tsc', test: 'x' }), 'pnpm-lock.yaml': '' },
    { typecheck: 'pnpm run typecheck', test: 'pnpm test' },
    'pnpm install --frozen-lockfile',
  ],
  [{ 'package.json': TESTED, 'yarn.lock': '' }, { test: 'yarn test' }, 'yarn install --frozen-lockfile'],
  [
    {
      'package.json': manifest({ test: 'x' }, { packageManager: 'yarn@4.1.0' }),
      'yarn.lock': '',
      'package-lock.json': '',
    },
    { test: 'yarn test' },
    'yarn install --immutable',
  ],
  [{ 'package.json': TESTED, 'bun.lock': '' }, { test: 'bun run test' }, 'bun install --frozen-lockfile'],
  [{ 'pyproject.toml': '', 'uv.lock': '' }, { test: 'uv run pytest' }, 'uv sync'],
  [{ 'pyproject.toml': '[tool.poetry]' }, { test: 'poetry run pytest' }, 'poetry install'],
  [{ 'pytest.ini': '' }, { test: 'python3 -m pytest' }, undefined],
  [
    { 'requirements.txt': 'pytest' },
    { test: '.venv/bin/python -m pytest' },
    'python3 -m venv .venv && .venv/bin/pip install -r requirements.txt pytest',
  ],
  [{ 'Cargo.toml': '[workspace]' }, { test: 'cargo test --workspace' }, undefined],
  [{ 'go.mod': '' }, { vet: 'go vet ./...', test: 'go test ./...' }, undefined],
  [
    { Makefile: 'test := 1\ncheck: all\n', '.gitmodules': '' },
    { test: 'make check' },
    'git submodule update --init --recursive',
  ],
  [
    { 'package.json': TESTED, 'Cargo.toml': '', Makefile: 'test:' },
    { test: 'npm test', 'test-rust': 'cargo test' },
    undefined,
  ],
  [{ 'package.json': '{broken' }, {}, undefined],
])('init reads %j, and writes a config that says so', (files, checks, setup) => {
  const sources = new Sources({ paths: Object.keys(files), read: (path) => files[path] });
  const config = parse(configText({ base: 'main', builder: 'codex', ...discoverCommands(sources) }));
  expect([config.checks, config.worktree.setup]).toEqual([checks, setup]);
});

test.each([
  ['90s', 90],
  ['1.5 hours', 5400],
  ['1h30m', 5400],
  ['1 hour 2 minutes 3 seconds', 3723],
])('the time "%s" is %i seconds', (time, seconds) => {
  expect(parse(`[agents]\ntimeout = "${time}"`).agents.timeout).toBe(seconds * 1000);
});
