import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, relative } from 'node:path';
import * as fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { guardEdit } from '../../cli/guard/edit.ts';
import { looksUnrelated } from '../../model/chat/relevance.ts';
import { withBlock, withoutBlock } from '../../model/hosts/block.ts';
import { jsonFile } from '../../model/hosts/host-file.ts';
import { toolCallIn } from '../../model/hosts/payload.ts';
import { compiled } from '../../model/scope.ts';
import { writeFiles } from '../support/machine.js';
import { holds } from '../support/property.js';

test('an edit is allowed only if the write would land on a listed file, and a plain one that would is allowed', async () => {
  const top = realpathSync(mkdtempSync(join(tmpdir(), 'handrail-test-')));
  onTestFinished(() => rmSync(top, { recursive: true }));
  // Deep enough that no path climbs out of the test's own folder.
  const root = join(top, 'a/b/c/d/e/f/g/h/checkout');
  const record = {
    story: 's',
    nonce: 'n',
    mode: 'chat',
    list: compiled(['src/ok', 'docs/**']),
    chat: { checkout: root },
  };
  writeFiles(root, { '.git/handrail/active.json': JSON.stringify({ record: join(top, 'record.json'), nonce: 'n' }) });
  writeFiles(top, { 'record.json': JSON.stringify(record) });
  for (const folder of ['.handrail', 'src', 'docs/deep']) mkdirSync(join(root, folder), { recursive: true });
  const links = {
    'docs/out': '../src',
    'docs/up': '..',
    'docs/dangling': '../src/no',
    alias: 'docs/deep',
    'src/away': join(root, '..'),
  };
  for (const [name, target] of Object.entries(links)) symlinkSync(target, join(root, name));
  for (const name of ['HANDRAIL_DELEGATED', 'HANDRAIL_GUARD']) vi.stubEnv(name, '');

  const folders = fc.array(
    fc.constantFrom('src', 'docs', 'docs/deep', 'docs/out', 'docs/up', 'alias', 'src/away', '..', '.', '../checkout'),
    { maxLength: 3 },
  );
  const outcomes = new Set();
  await holds(
    folders,
    fc.constantFrom('ok', 'no', 'dangling'),
    fc.constantFrom('', 'src', 'alias'),
    (parts, name, from) => {
      const [path, cwd] = [[...parts, name].join('/'), join(root, from)];
      const isAllowed = guardEdit({ tool_name: 'Write', tool_input: { file_path: path }, cwd }).kind === 'pass';
      try {
        writeFileSync(`${cwd}/${path}`, path);
      } catch {
        return;
      }
      const landed = realpathSync.native(`${cwd}/${path}`);
      expect(readFileSync(landed, 'utf8')).toBe(path);
      rmSync(landed);
      const isListed = /^(?:src\/ok$|docs\/)/.test(relative(root, landed));
      outcomes.add(isAllowed);
      if (isAllowed || !path.includes('..')) expect(isAllowed, `${path} from ${from}`).toBe(isListed);
    },
  );
  expect(outcomes.size).toBe(2);
});

test('no payload makes the reading of a tool call throw', () =>
  holds(
    fc.constantFrom('Edit', 'Bash', 'apply_patch', 'Read', 7),
    fc.jsonValue(),
    fc.constantFrom('file_path', 'files', 'edits', 'command'),
    (tool_name, value, key) => {
      for (const tool_input of [value, { [key]: value }])
        expect(toolCallIn({ tool_name, tool_input }).paths?.every((path) => typeof path === 'string')).not.toBe(false);
    },
  ));

const lines = fc.array(fc.constantFrom('text', '', '# Heading', '```', ' <!-- other -->'));

test('a block is written once, and taken out whole', () =>
  holds(
    lines,
    fc.constantFrom('\n', '\r\n'),
    fc.array(fc.constantFrom('a', '<!-- handrail:end -->', '$&', '')),
    (own, eol, body) => {
      const text = own.map((line) => line + eol).join('');
      const once = withBlock(text, body.join('\n'), 'markdown', 'file');
      expect(withBlock(withBlock(once, 'other', 'markdown', 'file'), body.join('\n'), 'markdown', 'file')).toBe(once);
      expect(withoutBlock(once, 'markdown')).toBe(text);
    },
  ));

test("settings come out of any layout, and leave the owner's values", () => {
  const file = jsonFile('file', [
    { kind: 'item', at: ['rules', 'deny'], value: 'ours' },
    { kind: 'item', at: ['rules', 'deny'], value: { also: 'ours' } },
    { kind: 'value', at: ['servers', 'handrail'], value: { command: 'x' } },
  ]);
  const some = fc.array(fc.oneof(fc.nat(), fc.string()), { minLength: 1, maxLength: 3 });
  const own = fc.record(
    { first: some, rules: fc.record({ deny: some }), servers: fc.record({ db: some }) },
    { requiredKeys: ['first'] },
  );
  return holds(own, fc.constantFrom(0, 2, '\t'), (settings, indent) => {
    const added = file.add(JSON.stringify(settings, null, indent));
    expect([file.add(added), JSON.parse(added).rules.deny.at(-2)]).toEqual([added, 'ours']);
    expect(JSON.parse(file.remove(added))).toEqual(settings);
  });
});

test.each([
  ['yes, go on', false],
  ['/compact everything about databases and deployment pipelines', false],
  ['Why does the slugify helper drop a digit at the start?', false],
  ['Upgrade React and redo the login page', true],
])('"%s" looks unrelated to a story about slugs: %s', (prompt, expected) => {
  expect(looksUnrelated(prompt, 'Slugs keep their digits\nsrc/slug.js')).toBe(expected);
});
