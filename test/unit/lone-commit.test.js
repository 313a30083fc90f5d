import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { describeBranch, describeLoneCommit } from '../../activities/git/diff.ts';
import { readHistory } from '../../activities/secrets/scan.ts';
import { createProject, useMachine } from '../support/project.js';

const machine = useMachine();

const LONG = 'a line\nand another\n'.repeat(20);

test.each([
  [
    'edits, a new file and a binary one',
    true,
    { 'README.md': 'New.\n', 'a b/ü.txt': '1\t1\tx\n\ndiff --git \n', 'c.bin': '\n\0\0' },
  ],
  ['a deletion', true, { 'old.txt': null }],
  ['a rename', false, { 'old.txt': null, 'new.txt': LONG }],
  ['a path that git quotes', false, { 'a\n1\t1\tb': 'x\n' }],
  ['no change', false, {}],
  ['two commits', false, { 'a.txt': 'a\n' }, { 'b.txt': 'b\n' }],
])(
  'the short way to describe a branch agrees with the long one, or declines: %s',
  async (_name, isShort, ...commits) => {
    const project = await createProject(machine, { files: { 'old.txt': LONG } });
    await project.git('switch', '--create', 'work');
    for (const files of commits) {
      for (const [path, text] of Object.entries(files)) {
        if (text === null) rmSync(join(project.path, path));
        else project.write({ [path]: text });
      }
      await project.git('add', '--all');
      await project.git('commit', '--allow-empty', '--message', 'Change');
    }
    await project.git('switch', 'main');
    await project.commit({ 'later.txt': 'The base moves.\n' });

    const place = { gitDir: join(project.path, '.git') };
    const short = describeLoneCommit(await readHistory(place, 'work', ['main']));
    expect(short).toEqual(isShort ? await describeBranch(place, 'work', 'main') : undefined);
  },
);
