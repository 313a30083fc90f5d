import { mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { BoundedLog } from '../../activities/runner/bounded-log.ts';
import { mirrorSignIn } from '../../activities/runner/sign-in.ts';
import { deniedPaths } from '../../model/sandbox.ts';
import { seatbeltProfile } from '../../model/seatbelt.ts';
import { redact, secretsIn } from '../../model/secrets.ts';
import { holds } from '../support/property.js';

const folder = mkdtempSync(join(tmpdir(), 'handrail-unit-'));
afterAll(() => rmSync(folder, { recursive: true }));

const body = 'Zq9x'.repeat(20);
const TOKENS = [
  `ghp_${body.slice(0, 36)}`,
  `github_pat_${body}`,
  `sk-ant-api03-${body}`,
  `sk-proj-${body}`,
  `AKIA${'ZQ9X'.repeat(4)}`,
  `xoxb-1-${body}`,
  `npm_${body.slice(0, 36)}`,
  `postgres://me:${body}@host`,
  `eyJ${body}.eyJ${body}.${body}`,
  `-----BEGIN OPENSSH ${'PRIVATE'} KEY-----\n${body}\n${body}\n-----END OPENSSH PRIVATE KEY-----`,
  `-----BEGIN RSA ${'PRIVATE'} KEY-----\nProc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,00\n\n${body}\n-----END RSA PRIVATE KEY-----`,
];
const SECRETS = secretsIn({
  API_KEY: 'pä"ss\\Zq9x',
  PORT: '3000',
  NODE_ENV: 'production',
  MAX_OUTPUT_TOKENS: '128000',
});

test.each(TOKENS)('%# is redacted in text, after a colour code, and in JSON, which stays JSON', (token) => {
  for (const text of [`a ${token} b`, `\x1b[31m${token}`]) expect(redact(text)).not.toMatch(/Zq9x/i);
  expect(JSON.parse(redact(JSON.stringify({ text: `line\n${token}`, more: 1 })))).toEqual({
    text: expect.not.stringMatching(/Zq9x/i),
    more: 1,
  });
});

test('ordinary text is left alone', () => {
  const text = `production on port 3000 with 128000: task-${'a'.repeat(50)} at https://example.com:8080/a@b, commit ${'f'.repeat(40)}`;
  expect(redact(text, SECRETS)).toBe(text);
});

test('a log is redacted the same however its stream is cut up', () => {
  let logs = 0;
  const part = fc.oneof(fc.constantFrom(...TOKENS, SECRETS[0][1], '\n', 'é'), fc.stringMatching(/^[a-z]{0,9}$/));
  return holds(fc.array(part, { minLength: 1 }), fc.integer({ min: 1, max: 90 }), async (parts, size) => {
    const text = `start ${parts.join(' ')}`;
    const bytes = Buffer.from(text);
    const path = join(folder, `${logs++}.log`);
    const log = new BoundedLog(path, SECRETS);
    for (let at = 0; at < bytes.length; at += size) log.write(bytes.subarray(at, at + size));
    log.close();
    expect(readFileSync(path, 'utf8')).toBe(redact(text, SECRETS));
  });
});

test('a sign-in is mirrored both ways, and a link or half a file is not', () => {
  const [users, agents, key] = ['users', 'agents', 'key'].map((name) => join(folder, name));
  const read = (path) => readFileSync(path, 'utf8');
  writeFileSync(users, '{"v": 1}');
  const mirror = mirrorSignIn({ users, agents });
  writeFileSync(users, '{"v": 2}');
  mirror();
  expect(read(agents)).toBe('{"v": 2}');

  writeFileSync(agents, '{"v": 3');
  mirror();
  rmSync(agents);
  writeFileSync(key, '{"secret": 1}');
  symlinkSync(key, agents);
  mirror();
  expect(read(users)).toBe('{"v": 2}');

  rmSync(agents);
  writeFileSync(agents, '{"v": 3}');
  mirror(true);
  expect(read(users)).toBe('{"v": 3}');
});

test.each([
  ['bash: line 1: /opt/data/x: Read-only file system', ['/opt/data/x']],
  ["Error: EROFS: read-only file system, mkdir '/home/me/a b'", ['/home/me/a b']],
  [
    'error: failed to create directory `/home/me/.tool`\n\nCaused by:\n  Read-only file system (os error 30)',
    ['/home/me/.tool'],
  ],
  ['cat: /home/me/.aws/config: No such file or directory', ['/home/me/.aws/config']],
  ['cat: /etc/missing: No such file or directory', []],
])('%j names the denied paths %j', (output, paths) => {
  expect(deniedPaths(output, (path) => path.includes('.aws'))).toEqual(paths);
});

test("in macOS's profile, a rule for a deeper path comes later, and so wins", () => {
  const policy = { writable: ['/state/"tree"'], readable: ['/state/"tree"/.git'], hidden: ['/state'], agentState: [] };
  const rules = seatbeltProfile(policy).split('\n').slice(2, 5);
  expect(rules.map((rule) => /^\((\w+) .*?subpath (".*?")\)/.exec(rule).slice(1).join(' '))).toEqual([
    'deny "/state"',
    'allow "/state/\\"tree\\""',
    'allow "/state/\\"tree\\"/.git"',
  ]);
  expect(rules[2]).toContain('(deny file-write*');
});

test('a line of JSON is still JSON where an escape and the text after it look like a token', () => {
  const line = JSON.stringify(`a\npm_${'a1'.repeat(18)}`);
  expect(JSON.parse(redact(line))).toBe('a\n[redacted]');
});
