// Handrail's own parsers, each as a function of text, with valid samples.
import { adapters } from '../../activities/agents/adapters.ts';
import { configSchema } from '../../model/config.ts';
import { discover } from '../../model/discovery/discover.ts';
import { parseDraft } from '../../model/draft.ts';
import { parseDecomposition } from '../../model/epic/lead.ts';
import { missingStories } from '../../model/epic/proposal.ts';
import { parseProposal } from '../../model/epic/proposal-file.ts';
import { isProposed, pathForNew } from '../../model/gated/decisions.ts';
import { parsePlan, parseReading } from '../../model/gated/replies.ts';
import { ownedPaths, parseCodeOwners } from '../../model/github/code-owners.ts';
import { tailOfJobLog } from '../../model/github/job-log.ts';
import { hintIn } from '../../model/github/webhook.ts';
import { blockFile, jsonFile } from '../../model/hosts/host-file.ts';
import { folderOf, parsePayload, toolCallIn } from '../../model/hosts/payload.ts';
import { jsonOrUndefined } from '../../model/json.ts';
import { isWellFormed } from '../../model/ledger-shape.ts';
import { loopSchema } from '../../model/loops/loop.ts';
import { pointersIn } from '../../model/next/signal.ts';
import { readiness } from '../../model/readiness.ts';
import { fingerprintOf } from '../../model/repair/failure.ts';
import { claimIn, commitSubjectIn } from '../../model/reply.ts';
import { outsideFileList } from '../../model/scope.ts';
import { parseStory } from '../../model/story-markdown.ts';
import { parseResults } from '../../model/tests/results.ts';
import { plainLines } from '../../model/text.ts';
import { parseToml } from '../../model/toml.ts';
import { Transcript } from '../../model/transcript.ts';
import { parseVerdict } from '../../model/verdict.ts';

const stream = (agent) => (line) => {
  const transcript = new Transcript();
  for (const event of adapters[agent].parseLine(line)) transcript.add(event);
  // A record is JSON, where a number that is not finite becomes null.
  const { tokens, costUsd } = transcript.usage;
  const figures = [...Object.values(tokens ?? {}), costUsd ?? 0];
  if (!figures.every((figure) => Number.isFinite(figure) && figure >= 0)) throw new Error(`It counted ${figures}`);
};

const manifest =
  (path, beside = {}) =>
  (text) => {
    const files = { ...beside, [path]: text };
    return discover({ paths: Object.keys(files), ignoredVariableFiles: [], read: (name) => files[name] });
  };

const addedAndRemoved = (file) => (text) => [file.remove(file.add(text)), file.remove(text)];
const HOOK = { hooks: [{ type: 'command', command: 'handrail guard' }] };
const SETTINGS = [
  { kind: 'item', at: ['hooks', 'Stop'], value: HOOK, isOurs: (item) => JSON.stringify(item).includes('handrail') },
  { kind: 'value', at: ['servers', 'handrail'], value: { command: 'handrail' } },
  { kind: 'demanded', at: ['version'], value: 1 },
];
const USAGE = { input_tokens: 9, cache_read_input_tokens: 2, cached_input_tokens: 2, output_tokens: 3 };
const PROPOSED = { title: 'Pay', description: 'x', acceptance_criteria: ['`a` is 1'], labels: ['P1'], depends_on: [] };
const NODE = { 'package.json': '{}' };

export const PARSERS = {
  claude: [
    stream('claude'),
    { type: 'system', subtype: 'init', session_id: 'a', attempt: 2, error_status: 401 },
    { type: 'rate_limit_event', rate_limit_info: { status: 'rejected', resetsAt: 1 } },
    {
      type: 'result',
      is_error: false,
      result: 'Done',
      structured_output: { a: 1 },
      total_cost_usd: 1,
      usage: USAGE,
      modelUsage: { opus: { inputTokens: 1, outputTokens: 2 } },
      permission_denials: [{ tool_name: 'Bash', tool_input: { command: 'ls' } }],
    },
  ],
  amp: [
    stream('amp'),
    {
      type: 'assistant',
      message: {
        usage: USAGE,
        content: [
          { type: 'tool_use', name: 'Read', input: { path: 'a' } },
          { type: 'text', text: 'a' },
        ],
      },
    },
  ],
  codex: [
    stream('codex'),
    { type: 'item.completed', item: { type: 'file_change', status: 'done', changes: [{ path: 'a' }] } },
    { type: 'turn.completed', usage: USAGE },
    { type: 'turn.failed', error: { message: 'No' } },
  ],
  cursor: [
    stream('cursor'),
    {
      type: 'tool_call',
      subtype: 'completed',
      tool_call: { shellToolCall: { args: { command: 'ls' }, result: { rejected: {} } } },
    },
  ],
  verdict: [
    (text) => parseVerdict(text, 1),
    {
      verdict: 'fix',
      criteria: [{ id: 1, met: false }],
      findings: [{ severity: 'P1', file: 'a', line: 1, text: 'b' }],
    },
  ],
  'other replies': [
    (text) => [parseDraft(text), parseDecomposition(text, true), parsePlan(text, 1), parseReading(text, ['a.md'])],
    { title: 'T', criteria: ['a'], files: ['a'], questions: [], stories: [PROPOSED], assumptions: ['a'] },
  ],
  claim: [(text) => [claimIn(text), commitSubjectIn(text)], '## What I proved\nAll.\n`Commit message: Keep digits`\n'],
  story: [
    async (text) => {
      const file = await parseStory('s', text);
      return [readiness(file), outsideFileList(['src/a.js'], file.story.files)];
    },
    '---\npriority: P1\neffort: S\ndepends_on:\n  - a\nlabels: [b]\n---\n# T\n\nText.\n\n## Acceptance criteria\n- `a` is 1\n\n## Files\n- src/*.{js,ts}, b (new)\n- `c`\n- !d\n',
  ],
  proposal: [
    (text) => missingStories(parseProposal(text, 'p.json'), { epic: 'e', existing: [], ids: [] }),
    [PROPOSED, { ...PROPOSED, title: 'List', depends_on: ['Pay'] }],
  ],
  config: [
    (text) => parseToml(plainLines(text), 'config.toml', configSchema),
    'base = "main"\n[checks]\ntest = "a"\n[agent.a]\ncommand = [\n"a",\n]\n[agents]\ntimeout = "1m"\n[auto]\ncodex = { cost = 1 }\n[time]\ntz = "UTC"\n',
  ],
  loop: [
    (text) => parseToml(plainLines(text), 'loop.toml', loopSchema),
    'command = ["status"]\ncron = "30 9 * * 1-5"\nprompt = "a"\nactions = ["label"]\n',
  ],
  'test results': [
    parseResults,
    'TAP version 13\n# Subtest: a\n    not ok 1 - b > c\n      ---\n      name: Error\n      error: d\n      ...\n    1..1\nok 1 - a # SKIP\n1..1\n',
    '<?xml version="1.0"?>\n<testsuite>\n<testcase name="a > b">\n<failure type="E" message="c">d</failure>\n</testcase>\n<testcase name="e"><skipped/></testcase>\n</testsuite>',
  ],
  'job log': [
    (text) => [tailOfJobLog(text, []), fingerprintOf(text)],
    '2027-01-02T03:04:05.678Z \x1b[31mError: at /tmp/a.js:1:2 (12 ms) https://a:bcd@e\n2027-01-02T03:04:05.678Z ##[error]Exit 1\n',
  ],
  'code owners': [
    (text) => ownedPaths(['src/a.js', 'docs/a b'], parseCodeOwners(text)),
    '* @a\n/src/**/*.js @b # c\ndocs/a\\ b a@b.c\n',
  ],
  webhook: [
    (text) => ['pull_request', 'check_run', 'issues', 'status'].map((name) => hintIn(name, jsonOrUndefined(text))),
    { action: 'opened', repository: { full_name: 'a/b' }, pull_request: { number: 1 }, issue: { number: 1 }, sha: 'a' },
  ],
  'hook payload': [
    (text) => [toolCallIn(parsePayload(text)), folderOf(parsePayload(text) ?? {})],
    { cwd: '/a', tool_name: 'MultiEdit', tool_input: { file_path: 'a', edits: [{ path: 'b' }], files: ['c'] } },
    { workspace_roots: ['/a'], toolName: 'bash', toolArgs: { command: ['apply_patch', '*** Add File: a\n'] } },
  ],
  'host settings': [
    addedAndRemoved(jsonFile('a.json', SETTINGS, { allowsComments: true })),
    { version: 1, hooks: { Stop: [{ hooks: [{ command: 'mine' }, ...HOOK.hooks] }] }, servers: { mine: {} } },
    '{\n  // Mine\n  "hooks": {\n    "Stop": [1,],\n  },\n  "servers": { "handrail": 1 }\n}\n',
  ],
  'host block': [
    addedAndRemoved(blockFile('AGENTS.md', () => 'New', 'markdown')),
    '# Mine\n\n<!-- handrail:begin -->\nOld\n<!-- handrail:end -->\nMore\n',
  ],
  pointers: [pointersIn, '- [ ] RESUME: a (main@4f1c2ab, #12)\n  b\n```\nc\n```\n<!-- d -->\nBRIEF: [e](f.md)\n'],
  decision: [
    (text) => [isProposed({ text }), pathForNew(text, ['docs/adr/0001-a.md'], [], '2027-01-02')],
    '---\ntitle: "ADR 1: A"\n---\n# 1. A\n\nStatus: proposed\n',
  ],
  'ledger line': [
    (text) => isWellFormed(jsonOrUndefined(text), 's'),
    {
      key: 'a',
      at: 'b',
      type: 'ready',
      digest: 'c',
      story: { id: 's', title: 'T', body: '', criteria: [], files: null, priority: null },
    },
  ],
  'package.json': [
    manifest('package.json', { 'yarn.lock': '', '.nvmrc': '22' }),
    { packageManager: 'yarn@4.1.0', engines: { node: '>=20 <23' }, scripts: { test: 'a' }, workspaces: ['a'] },
  ],
  'pyproject.toml': [
    manifest('pyproject.toml'),
    '[project]\nrequires-python = ">=3.10,!=3.11.*"\ndependencies = ["psycopg[c]"]\n[tool.uv]\nrequired-version = "~=0.5"\n',
  ],
  'Cargo.toml': [manifest('Cargo.toml'), '[package]\nrust-version = "1.80"\n[workspace]\n'],
  'go.mod': [manifest('go.mod'), 'module a\ngo 1.22\ntoolchain go1.23.1\n'],
  'pom.xml': [manifest('pom.xml'), '<project><!-- a --><release>17</release></project>'],
  'build.gradle': [manifest('build.gradle'), 'sourceCompatibility = "1.8"\njvmToolchain(17)\n'],
  Gemfile: [manifest('Gemfile'), 'ruby "~> 3.2"\ngem "rspec"\n'],
  '.tool-versions': [manifest('.tool-versions'), 'nodejs 22.1.0 # a\npnpm 9.1.0\njava temurin-17.0.1+1\n'],
  'mise.toml': [manifest('mise.toml'), '[tools]\nnode = ["22"]\n"npm:a" = { version = "1" }\n'],
  '.env': [manifest('.env.example', NODE), 'export DATABASE_URL="a"\n# b\nC=\n'],
  workflow: [
    manifest('.github/workflows/ci.yml', NODE),
    {
      on: ['pull_request'],
      jobs: {
        test: {
          'runs-on': ['a'],
          env: { CI: '1' },
          strategy: { matrix: { node: [22] } },
          steps: [
            { uses: 'a/setup-node@v4', with: { 'node-version': `\${{ matrix.node }}` } },
            { run: 'npm ci && npm test' },
            { run: 'apt-get -y install a' },
          ],
        },
      },
    },
  ],
  compose: [
    manifest('compose.yml'),
    'services:\n  db: &a\n    image: postgres:16\n  app:\n    <<: *a\n    build: .\n    environment:\n      - A=1\n',
  ],
  'dev container': [
    manifest('.devcontainer.json', NODE),
    {
      image: 'devcontainers/node:1-22',
      features: { 'a/apt-packages': { packages: 'b,c' } },
      postCreateCommand: ['apt install a'],
    },
  ],
};
