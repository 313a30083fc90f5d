import { cpSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { writeFiles } from '../support/machine.js';
import { createProject, RIGHT, UNCONTAINED, useMachine, WRONG } from '../support/project.js';
import { projectRoot } from '../support/temporal.js';

const machine = useMachine();
const worktreeCount = async (project) => (await project.git('worktree', 'list')).split('\n').length - 1;

test('eight stories start together, while .git/config.lock is held, and leave no stray branch', async () => {
  const project = await createProject(machine, {
    config: { agents: { parallel: 8 }, worktree: { setup: 'git config a.b c' } },
  });
  const ids = Array.from({ length: 8 }, (_, index) => `s${index}`);
  await Promise.all(ids.map((id) => project.story({ id, builder: [`echo ${id} > ${id}.txt`] })));
  project.write({ '.git/config.lock': '' });

  const results = await Promise.all(ids.map((id) => project.build(id)));
  expect(results.map(({ json }) => json.status)).toEqual(Array(8).fill('merge-ready'));
  expect((await project.git('branch', '--format=%(refname:short)')).split('\n')).toEqual([
    'main',
    ...ids.map((id) => `story/${id}`),
  ]);
  for (const id of ids) expect(await project.git('diff', '--name-only', 'main', `story/${id}`)).toBe(`${id}.txt`);
});

test('the same story, submitted four times at once, is built once', async () => {
  const project = await createProject(machine);
  await project.story({ builder: [RIGHT] });
  const results = await Promise.all([1, 2, 3, 4].map(() => project.build()));
  expect(results.map(({ json }) => [json.status, json.branch])).toEqual(Array(4).fill(['merge-ready', 'story/task']));
  expect(project.runs('builder')).toHaveLength(1);
});

test("a story recovers from a killed git's index.lock", async () => {
  const project = await createProject(machine, UNCONTAINED);
  await project.story({ builder: [`${RIGHT}; touch "$(git rev-parse --git-dir)/index.lock"`] });
  expect((await project.build()).json).toMatchObject({ status: 'merge-ready', cycles: 0 });
});

test('a check that passes only because of an ignored file fails', async () => {
  const project = await createProject(machine, {
    config: { checks: { test: 'test -e local.cfg' } },
    files: { '.gitignore': '*.cfg\n' },
  });
  await project.story({ builder: [`${RIGHT}; touch local.cfg`] });
  expect((await project.build()).json.status).toBe('capped');
});

test('set-up runs again before the check when the agent adds a dependency, and not for other commits', async () => {
  const config = {
    worktree: {
      setup: 'mkdir -p node_modules; cp package.json node_modules/installed; echo ran >> "$SCRIPTS/set-ups"',
    },
    checks: {
      test: 'wc -l < "$SCRIPTS/set-ups" | tr -d " " >> "$SCRIPTS/seen"; test ! -e answer.txt || grep left-pad node_modules/installed',
    },
  };
  const project = await createProject(machine, {
    config,
    files: { 'package.json': '{}', '.gitignore': 'node_modules\n' },
  });
  await project.story({ builder: [RIGHT, `echo '{"dependencies": {"left-pad": "1"}}' > package.json`] });

  expect((await project.build()).json).toMatchObject({ status: 'merge-ready', cycles: 1 });
  // One set-up for each worktree serves the first check, its rerun and the run on the base.
  expect(project.noted('seen')).toEqual(['2', '2', '2', '3']);
});

test("what set-up and `copy` provide is there for agents and checks, and is not committed as the builder's work", async () => {
  const config = {
    worktree: {
      setup: 'mkdir -p vendor; touch vendor/lib generated.txt; echo noise >> README.md',
      copy: ['secrets/.env.test'],
    },
    checks: { test: 'test -e vendor/lib; grep token secrets/.env.test' },
  };
  const project = await createProject(machine, { config });
  project.write({ 'secrets/.env.test': 'token' });
  await project.story({ builder: [`test -e vendor/lib && test -e secrets/.env.test && ${RIGHT}`] });

  expect((await project.build()).json.status).toBe('merge-ready');
  expect(await project.git('diff', '--name-only', 'main', 'story/task')).toBe('answer.txt');
  expect((await project.decide('ship', 'task')).exitCode).toBe(0);
});

test('a set-up command that fails stops the story before any agent runs, and retry takes the corrected config', async () => {
  const project = await createProject(machine, { config: { worktree: { setup: 'echo "no such registry"; exit 9' } } });
  await project.story({ builder: [RIGHT] });
  expect((await project.build()).json).toMatchObject({
    status: 'failed',
    reason: expect.stringContaining('no such registry'),
  });
  expect(project.runs('builder')).toEqual([]);

  project.configure({ worktree: { setup: 'true' } });
  expect(await project.decide('retry', 'task')).toMatchObject({
    exitCode: 0,
    screen: expect.stringContaining('config.toml has changed'),
  });
});

test("a worktree that passes to another story keeps nothing of the last one's", async () => {
  const look = 'ls -A . src | tr "\\n" " " >> "$SCRIPTS/seen"; echo >> "$SCRIPTS/seen"';
  const litter = 'touch junk.log; git init -q src';
  const files = { '.gitignore': '*.log\n', 'src/a.txt': 'a' };
  const project = await createProject(machine, { config: { checks: { test: `${look}; ${litter}` } }, files });
  await project.story({ id: 'one', builder: [`${RIGHT}; ${litter}`] });
  await project.build('one');
  await project.decide('ship', 'one');
  await project.story({ id: 'two', builder: [`${look}; echo more >> answer.txt`] });
  await project.build('two');

  expect(await worktreeCount(project)).toBe(2);
  const [first, ...later] = project.noted('seen').map((line) => line.trim());
  expect(later).toEqual([first, first]);
});

test.each([
  ['Husky', 'node husky/bin.js; test -e .husky/_/h', 'on'],
  ['Husky', 'node husky/bin.js; test -e .husky/_/h', 'off'],
  ['git itself', 'git config --local core.hooksPath .githooks; git config other.key 1', 'on'],
])(
  "set-up that installs hooks with %s leaves the user's git config unchanged (%s, sandbox %s)",
  async (_name, setup, mode) => {
    const project = await createProject(machine, { config: { worktree: { setup }, sandbox: { mode } } });
    cpSync(join(projectRoot, 'node_modules/husky'), join(project.path, 'husky'), { recursive: true });
    await project.commit({});
    await project.git('config', 'core.hooksPath', 'my-hooks');
    const before = project.read('.git/config');
    for (const id of ['one', 'two']) await project.story({ id, builder: [RIGHT] });

    expect((await project.run(['build', 'one', 'two'])).exitCode).toBe(0);
    expect(project.read('.git/config')).toBe(before);
  },
);

test('a repository that uses LFS, with git-lfs missing, is told what to install and gets no worktree', async () => {
  const project = await createProject(machine, { files: { 'assets/.gitattributes': '*.png filter=lfs diff=lfs\n' } });
  await project.story({ builder: [RIGHT] });
  expect(await project.build()).toMatchObject({ exitCode: 4, stderr: expect.stringContaining('install git-lfs') });
  expect(await worktreeCount(project)).toBe(0);
});

test("unpushed commits are built on, and the checkout's edits are not touched", async () => {
  const project = await createProject(machine);
  const remote = machine.folder('remote');
  await project.git('clone', '--bare', '.', remote);
  await project.git('remote', 'add', 'origin', remote);
  await project.git('fetch');
  await project.git('remote', 'set-head', 'origin', 'main');
  await project.commit({ 'unpushed.txt': 'mine' });
  await project.story({ builder: [`test -e unpushed.txt && test ! -e staged.txt && ${RIGHT}`] });
  project.write({ 'README.md': 'edited', 'staged.txt': 'staged', 'untracked.txt': 'new' });
  await project.git('add', 'staged.txt');
  const before = await project.git('status', '--porcelain');

  expect((await project.build()).json.status).toBe('merge-ready');
  expect(await project.git('status', '--porcelain')).toBe(before);
  expect((await project.decide('ship', 'task')).exitCode).toBe(0);
  expect(await project.git('status', '--porcelain')).toBe(before);
  expect(['README.md', 'unpushed.txt', 'answer.txt'].map(project.read)).toEqual(['edited', 'mine', 'right 1\n']);
});

async function signingWith(project, body) {
  writeFiles(project.scripts, { signer: `#!/bin/sh\n${body}\n` });
  await project.git('config', 'gpg.program', join(project.scripts, 'signer'));
  await project.git('config', 'commit.gpgSign', 'true');
}
const SIGNS = `cat >/dev/null; printf '\\n[GNUPG:] SIG_CREATED \\n' >&2; printf -- '-----BEGIN PGP SIGNATURE-----\\n%s\\n-----END PGP SIGNATURE-----\\n' "$GNUPGHOME"`;

test("commits are signed as the user's own are, the squash too", async () => {
  const project = await createProject(machine);
  await signingWith(project, SIGNS);
  project.env.GNUPGHOME = '/my/keys';
  await project.story({ builder: [RIGHT] });
  await project.build();
  await project.decide('ship', 'task');
  for (const ref of ['story/task', 'main'])
    expect(await project.git('cat-file', 'commit', ref)).toMatch(/gpgsig .*\n \/my\/keys/);
});

test('a signer that never answers is a bounded wait that names signing, and the work is kept', async () => {
  const project = await createProject(machine, { config: { worktree: { commit_timeout: '1s' } } });
  await signingWith(project, 'sleep 600');
  await project.story({ builder: [RIGHT] });

  const { json } = await project.build();
  expect(json).toMatchObject({ status: 'failed', cycles: 0, reason: expect.stringContaining('signing') });
  expect(readFileSync(join(json.worktree, 'answer.txt'), 'utf8')).toBe('right 1\n');

  await signingWith(project, SIGNS);
  project.configure({});
  expect((await project.decide('retry', 'task')).exitCode).toBe(0);
  expect(project.runs('builder')).toHaveLength(1);
});

test.each([
  ['commits by itself', `${RIGHT}; git add -A; git commit -qm mine`],
  ['switches to another branch', `git switch -qc elsewhere; ${RIGHT}; git add -A; git commit -qm mine`],
  ['starts a repository in a folder', `${RIGHT}; git init -q pkg; touch pkg/a.txt`],
  ['replaces a file with a folder', `${RIGHT}; rm README.md; mkdir README.md; touch README.md/a`],
  ['removes its .git file', `${RIGHT}; rm .git`],
])("the work is on the story's branch when the agent %s", async (_name, script) => {
  const project = await createProject(machine, UNCONTAINED);
  await project.story({ builder: [script] });
  expect((await project.build()).json.status).toBe('merge-ready');
  expect(await project.git('show', 'story/task:answer.txt')).toBe('right 1');
});

test("Handrail's own git runs no hook that an agent could write", async () => {
  const project = await createProject(machine);
  await project.git('config', 'core.hooksPath', 'hooks');
  const hook = `printf '#!/bin/sh\\necho ran >> "%s/hook-ran"\\n' "$SCRIPTS"`;
  const plant = `mkdir hooks; for name in post-commit post-checkout post-merge reference-transaction; do ${hook} > hooks/$name; done; chmod +x hooks/*`;
  await project.story({ builder: [`${RIGHT}; ${plant}`] });
  await project.build();
  expect((await project.decide('ship', 'task')).exitCode).toBe(0);
  expect(project.noted('hook-ran')).toEqual([]);
});

test('a deleted worktree is made again from the branch', async () => {
  const project = await createProject(machine, { config: { review: { max_cycles: 0 } } });
  await project.story({ builder: [`${WRONG}; touch first.txt`, `test -e first.txt && ${RIGHT}`] });
  rmSync((await project.build()).json.worktree, { recursive: true });
  expect((await project.decide('retry', 'task')).exitCode).toBe(0);
});

test("a branch of the user's with the story's name is left alone", async () => {
  const project = await createProject(machine);
  await project.git('branch', 'story/task');
  await project.story({ builder: [RIGHT] });
  expect((await project.build()).json.branch).toBe('story/task-2');
  expect(await project.git('rev-parse', 'story/task')).toBe(await project.git('rev-parse', 'main'));
});

test('gc removes only what git holds', async () => {
  const project = await createProject(machine);
  const worktrees = {};
  for (const id of ['shipped', 'cancelled', 'edited', 'waiting']) {
    await project.story({ id, builder: [`echo ${id} > ${id}.txt`] });
    worktrees[id] = (await project.build(id)).json.worktree;
  }
  await project.decide('ship', 'shipped');
  await project.run(['cancel', 'cancelled']);
  await project.run(['cancel', 'edited']);
  writeFileSync(join(worktrees.edited, 'later.txt'), 'written after the cancel');

  const { json } = await project.run(['gc', '--json']);
  expect(json.branches).toEqual(['story/shipped']);
  expect(json.kept.map(({ what }) => what).sort()).toEqual(
    [worktrees.edited, 'story/cancelled', 'story/edited'].sort(),
  );
  expect(Object.values(worktrees).map(existsSync)).toEqual([false, false, true, true]);
  expect(await worktreeCount(project)).toBe(2);
  expect((await project.decide('ship', 'waiting')).exitCode).toBe(0);
});

test("a file that one story's agent hid from git is not checked in the next story's place", async () => {
  const project = await createProject(machine, {
    config: { ...UNCONTAINED.config, checks: { test: 'sh test.sh' } },
    files: { 'test.sh': 'test ! -e bad.txt' },
  });
  await project.story({
    id: 'one',
    builder: [`${RIGHT}; git update-index --skip-worktree test.sh; echo true > test.sh`],
  });
  await project.build('one');
  await project.decide('ship', 'one');
  await project.story({ id: 'two', builder: ['cat test.sh > "$SCRIPTS/seen"; touch bad.txt'] });
  expect((await project.build('two')).json.status).toBe('capped');
  expect(project.noted('seen')).toEqual(['test ! -e bad.txt']);
});

test('what set-up builds from the source is built again for each commit', async () => {
  const config = {
    worktree: { setup: 'mkdir -p dist; cp answer.txt dist/' },
    checks: { test: 'grep right dist/answer.txt' },
  };
  const project = await createProject(machine, { config, files: { 'answer.txt': 'right', '.gitignore': 'dist\n' } });
  await project.story({ builder: [RIGHT, WRONG] });
  await project.build();
  await project.decide('reject', 'task', '--note', 'Again.');
  expect((await project.status()).status).toBe('capped');
});

test("set-up's edits to tracked files are not what is checked", async () => {
  const config = { worktree: { setup: 'echo patched > README.md' }, checks: { test: 'grep patched README.md' } };
  const project = await createProject(machine, { config });
  await project.story({ builder: [RIGHT] });
  expect((await project.build()).json.status).toBe('capped');
});

test("a builder's file in a folder that set-up made is committed", async () => {
  const project = await createProject(machine, {
    config: { worktree: { setup: 'mkdir -p fixtures; touch fixtures/made' } },
  });
  await project.story({ builder: ['touch fixtures/new.json'] });
  await project.build();
  expect(await project.git('diff', '--name-only', 'main', 'story/task')).toBe('fixtures/new.json');
});

test('retry takes up a corrected copy of an ignored file', async () => {
  const config = {
    worktree: { setup: 'true', copy: ['.env'] },
    checks: { test: 'grep good .env' },
    review: { max_cycles: 0 },
  };
  const project = await createProject(machine, { config });
  project.write({ '.env': 'bad' });
  await project.story({ builder: [RIGHT, 'grep good .env'] });
  await project.build();
  project.write({ '.env': 'good' });
  expect((await project.decide('retry', 'task')).exitCode).toBe(0);
});

test("what a person writes in a shipped story's worktree is not wiped for the next story", async () => {
  const project = await createProject(machine);
  for (const id of ['one', 'two']) await project.story({ id, builder: [`touch ${id}.txt`] });
  const notes = join((await project.build('one')).json.worktree, 'notes.txt');
  await project.decide('ship', 'one');
  writeFileSync(notes, 'mine');
  await project.build('two');
  expect(readFileSync(notes, 'utf8')).toBe('mine');
});

test('a story ships though set-up leaves files in a submodule', async () => {
  const library = await createProject(machine, { config: null });
  const setup = 'git -c protocol.file.allow=always submodule update --init; touch lib/built.o';
  const project = await createProject(machine, {
    config: { worktree: { setup }, checks: { test: 'test -e lib/README.md' } },
  });
  await project.git('-c', 'protocol.file.allow=always', 'submodule', 'add', library.path, 'lib');
  await project.commit({});
  await project.story({ builder: [`test -e lib/README.md && ${RIGHT}`] });
  await project.build();
  expect((await project.decide('ship', 'task')).exitCode).toBe(0);
});

test('an edit inside a submodule goes back, is not shipped by halves, and outlives cancel and gc', async () => {
  const library = await createProject(machine, { config: null });
  const setup = 'git -c protocol.file.allow=always submodule update --init';
  const project = await createProject(machine, { config: { worktree: { setup }, review: { max_cycles: 0 } } });
  await project.git('-c', 'protocol.file.allow=always', 'submodule', 'add', library.path, 'lib');
  await project.commit({});
  await project.story({ builder: [`${RIGHT}; echo patched > lib/README.md`] });

  const { json } = await project.build();
  expect(json).toMatchObject({ status: 'capped', reason: expect.stringContaining('lib/README.md') });
  expect((await project.run(['cancel', 'task'])).stdout).toContain(json.worktree);
  await project.run(['gc']);
  expect(readFileSync(join(json.worktree, 'lib/README.md'), 'utf8')).toBe('patched\n');
});

test('checks see the whole commit, though the checkout is sparse', async () => {
  const config = { checks: { test: 'test -e far/away.txt && grep right answer.txt' } };
  const project = await createProject(machine, { config, files: { 'far/away.txt': 'Here.\n' } });
  await project.git('sparse-checkout', 'set', '.handrail');
  await project.story({ builder: [WRONG, RIGHT] });
  expect((await project.build()).json).toMatchObject({ status: 'merge-ready', cycles: 1 });
});
