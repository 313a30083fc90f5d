import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { declaresDependencies, outsideFileList } from '../../model/scope.ts';
import { holds } from '../support/property.js';

test.each([
  [['src/a.js'], 'src/a.js', true],
  [['src/a.js'], 'src/a.jsx', false],
  [['src/a.js'], 'lib/src/a.js', false],
  [['src'], 'src/deep/a.js', true],
  [['src'], 'src2/a.js', false],
  [['src/*'], 'src/deep/a.js', false],
  [['test/**'], 'test/.hidden/a.js', true],
  [['src/*.{js,ts}'], 'src/a.ts', true],
  [['app/(shop)/[id]/**'], 'app/(shop)/[id]/page.tsx', true],
  [['app/[id]/page.tsx'], 'app/i/page.tsx', false],
  [['src/**', '!src/secret.js'], 'src/secret.js', false],
  [['src/**', '!src/secret.js'], 'README.md', false],
  [['!vendor'], 'README.md', true],
  [['!vendor'], 'vendor/a.js', false],
  [['package.json'], 'package-lock.json', true],
  [['package.json'], 'Cargo.lock', false],
  [['package.json'], 'other/package-lock.json', false],
  [['packages/a/package.json'], 'pnpm-lock.yaml', true],
  [['*/pyproject.toml'], 'api/uv.lock', true],
  [['package-lock.json'], 'package.json', false],
  [null, 'anything', true],
])('the list %j allows %s: %s', (files, path, isAllowed) => {
  expect(outsideFileList([path], files)).toEqual(isAllowed ? [] : [path]);
});

test('a listed path is allowed whatever its characters, and its neighbour is not', () =>
  holds(fc.array(fc.stringMatching(/^[a-z][\w ()[\]+@.$^|-]{0,8}$/), { minLength: 1, maxLength: 4 }), async (parts) => {
    const path = parts.join('/');
    expect(outsideFileList([path, `${path}/inner`, `${path}x`], [path])).toEqual([`${path}x`]);
  }));

test.each([
  ['web/package.json', true],
  ['uv.lock', true],
  ['requirements-dev.txt', true],
  ['requirements/test.txt', true],
  ['src/package.js', false],
])('a change to %s calls for set-up: %s', (path, expected) => {
  expect(declaresDependencies(path)).toBe(expected);
});
