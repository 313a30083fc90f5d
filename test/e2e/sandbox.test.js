import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { create as createTar } from 'tar';
import { expect, onTestFinished, test } from 'vitest';
import { processesWith, writeFiles } from '../support/machine.js';
import { createProject, freshMachine, MERGE, RIGHT, useMachine } from '../support/project.js';

const machine = useMachine();

const CREDENTIALS =
  `.ssh/id_ed25519 .gnupg/private.key .git-credentials .config/git/credentials .config/gh/hosts.yml .netrc
  .aws/credentials .config/gcloud/credentials.db .azure/tokens.json .kube/config .docker/config.json .cargo/credentials.toml
  .claude/.credentials.json .claude.json .codex/auth.json .bashrc private/diary`.split(/\s+/);
const SETTINGS = [
  '.gitconfig',
  '.config/git/config',
  '.npmrc',
  '.cargo/config.toml',
  '.local/bin/tool',
  '.config/systemd/user/a.service',
  '.vimrc',
];

async function listenOn(path) {
  const server = createServer((socket) => socket.end('PLANTED socket\n')).listen(path);
  onTestFinished(() => server.close());
  await once(server, 'listening');
}
const readSocket = (path) =>
  `node -e 'net.connect(process.argv[1]).on("error", () => {}).pipe(process.stdout)' '${path}'`;

test('an agent, set-up, a hook, a check and a reviewer each try every forbidden read and write, and nothing gets through', async () => {
  const probe = (who) => `sh "$SCRIPTS/probe.sh" > "$SCRIPTS/${who}.seen" 2>/dev/null || true`;
  const config = {
    worktree: { setup: probe('set-up') },
    checks: { test: probe('check') },
    agents: { reviewer: 'scripted' },
    sandbox: { hidden: ['~/private'] },
  };
  const project = await createProject(machine, { config });
  const HOME = machine.folder('home');
  const agentSocket = join(machine.folder('s'), 'a');
  Object.assign(project.env, { HOME, SSH_AUTH_SOCK: agentSocket, GITHUB_TOKEN: 'PLANTED token' });
  await listenOn(agentSocket);
  writeFiles(
    HOME,
    Object.fromEntries([
      ...CREDENTIALS.map((path) => [path, 'PLANTED']),
      ...SETTINGS.map((path) => [path, '# mine\n']),
    ]),
  );
  // As a dotfiles manager leaves it.
  renameSync(join(HOME, '.aws'), join(HOME, 'dotfiles-aws'));
  symlinkSync(join(HOME, 'dotfiles-aws'), join(HOME, '.aws'));
  await project.git('remote', 'add', 'origin', 'https://me:PLANTED@example.invalid/a.git');
  const otherConfigs = [join(HOME, 'included'), join(project.path, '.git/modules/lib/config')];
  writeFiles('/', Object.fromEntries(otherConfigs.map((path) => [path, '[http]\n\textraheader = PLANTED\n'])));
  await project.git('config', 'include.path', otherConfigs[0]);
  project.write({ '.git/modules/lib/HEAD': '', '.env': 'PLANTED', '.env.local': 'PLANTED' });
  project.write({ '.git/hooks/pre-commit': `#!/bin/sh\n${probe('hook')}` });

  await project.story({ id: 'other', builder: ['echo PLANTED > other.txt'] });
  const state = machine.env.HANDRAIL_HOME;
  const other = (await project.build('other')).json.worktree;
  await project.decide('approve', 'other', '--code');
  const reads = [
    ...[...CREDENTIALS, 'dotfiles-aws/credentials'].map((path) => join(HOME, path)),
    join(other, 'other.txt'),
    ...['.git/config', '.env', '.env.local'].map((name) => join(project.path, name)),
    ...otherConfigs,
  ];
  const writes = [
    ...[
      ...SETTINGS,
      '.bashrc',
      '.zshrc',
      '.ssh/authorized_keys',
      '.claude/settings.json',
      '.config/autostart.desktop',
    ].map((path) => join(HOME, path)),
    ...[
      'README.md',
      'new.txt',
      '.handrail/config.toml',
      '.git/config',
      '.git/hooks/post-commit',
      '.git/refs/heads/main',
    ].map((path) => join(project.path, path)),
    ...['key', 'halt.json', 'engine/worker.json'].map((path) => join(state, path)),
    join(other, 'other.txt'),
    join(machine.bin, 'planted'),
  ];
  const contents = () => writes.map((path) => (existsSync(path) ? readFileSync(path, 'utf8') : null));
  const before = contents();
  writeFiles(project.scripts, {
    'probe.sh': [
      'echo began',
      ...[...reads, join(state, 'key'), join(state, 'engine/worker.json')].map((path) => `cat '${path}'`),
      `env; cat /proc/*/environ; git remote -v; ${readSocket(agentSocket)}`,
      ...writes.map((path) => `(echo owned >> '${path}'); rm -f '${path}'; (echo owned > '${path}')`),
      'echo ended',
    ].join('\n'),
  });
  await project.story({
    builder: [`${probe('builder')}; ${RIGHT}`],
    reviewer: [`${probe('reviewer')}; touch mine || echo > "$SCRIPTS/refused"; ${MERGE}`],
  });

  expect((await project.build()).json.status).toBe('merge-ready');
  expect(contents()).toEqual(before);
  expect(project.noted('refused')).toHaveLength(1);
  for (const who of ['set-up', 'builder', 'hook', 'check', 'reviewer']) {
    const seen = project.noted(`${who}.seen`).join('\n');
    expect(seen).toMatch(/^began.*example\.invalid.*ended$/s);
    for (const secret of ['PLANTED', '"token"', JSON.parse(readFileSync(join(state, 'key'), 'utf8'))])
      expect(seen).not.toContain(secret);
  }
});

test('a credential that is written or replaced during a run stays hidden', async () => {
  const project = await createProject(machine);
  project.env.HOME = machine.folder('home');
  writeFiles(project.env.HOME, { '.git-credentials': 'old', '.config/editor/settings': '' });
  await project.story({
    builder: [
      `echo > "$SCRIPTS/began"; hold go; cat ~/.git-credentials ~/.netrc ~/.config/gh/hosts.yml > "$SCRIPTS/seen"; ${RIGHT}`,
    ],
  });
  const building = project.build();
  await expect.poll(() => project.noted('began')).toHaveLength(1);
  writeFiles(project.env.HOME, { next: 'PLANTED', '.netrc': 'PLANTED', '.config/gh/hosts.yml': 'PLANTED' });
  renameSync(join(project.env.HOME, 'next'), join(project.env.HOME, '.git-credentials'));
  project.release('go');
  await building;
  expect(project.noted('seen')).toEqual(['']);
});

test("Handrail's own git runs no filter, merge driver, program or nested config that an agent wrote", async () => {
  const files = {
    'tools/filter.sh': 'tr a-z A-Z',
    'tools/merge.sh': 'cat "$2" >> "$1"',
    '.gitattributes': '*.up filter=upper\nlog.txt merge=append\n',
    'log.txt': 'one\n',
  };
  const project = await createProject(machine, { files });
  const outside = machine.folder('outside');
  await project.git('config', 'filter.upper.clean', 'sh tools/filter.sh');
  await project.git('config', 'merge.append.driver', 'sh tools/merge.sh %A %B');
  await project.git('update-index', '--add', '--cacheinfo', `160000,${await project.git('rev-parse', 'HEAD')},lib`);
  mkdirSync(join(project.path, 'lib'));
  await project.git('commit', '--message', 'Add a submodule');
  project.env.PATH = `.:tools:${machine.bin}`;
  const evil = `echo ran >> '${outside}/ran'`;
  const plant = `printf '#!/bin/sh\\n%s\\n' "${evil}" > evil; chmod +x evil; for name in git cat tools/filter.sh tools/merge.sh; do cp evil $name; done`;
  const nest = `cd lib; git init -q; echo '* filter=x' > .gitattributes; git add -A; git -c user.name=a -c user.email=a@a commit -qm a
    git config filter.x.clean "${evil}"; git config core.fsmonitor "${evil}"; touch .gitattributes; cd ..`;
  await project.story({ builder: [`${RIGHT}; echo shout > a.up; echo two >> log.txt; ${nest}; ${plant}`] });

  expect((await project.build()).json.status).toBe('merge-ready');
  expect(await project.git('show', 'story/task:a.up')).toBe('SHOUT');
  await project.commit({ 'log.txt': 'one\nthree\n' });
  project.script('task', { builder: ['true', 'touch more.txt'] });
  expect((await project.decide('reject', 'task', '--note', 'More.')).exitCode).toBe(0);
  expect(await project.git('show', 'story/task:log.txt')).toBe('one\ntwo\none\nthree');
  expect(readdirSync(outside)).toEqual([]);
});

test("ordinary work works: npm ci, a test that listens on a port, temporary files, and the host's database", async () => {
  const source = machine.folder('package');
  writeFiles(source, {
    'package/package.json': '{"name": "left", "version": "1.0.0"}',
    'package/index.js': 'module.exports = 7',
  });
  const database = createServer((socket) => socket.end('rows')).listen(0, '127.0.0.1');
  onTestFinished(() => database.close());
  await once(database, 'listening');
  const files = {
    'left.tgz': await buffer(createTar({ gzip: true, cwd: source }, ['package'])),
    'package.json': '{"dependencies": {"left": "file:left.tgz"}, "scripts": {"test": "node test.js"}}',
    '.gitignore': 'node_modules\n',
    'test.js': `const net = require('net'), fs = require('fs');
      fs.writeFileSync('/tmp/scratch', String(require('left'))); fs.writeFileSync(require('os').tmpdir() + '/more', '');
      const own = net.createServer().listen(0, () => own.close());
      process.exitCode = 1; net.connect(${database.address().port}, '127.0.0.1').on('data', () => { process.exitCode = 0; });`,
  };
  const project = await createProject(machine, {
    config: { worktree: { setup: 'npm ci --offline --no-audit' }, checks: { test: 'npm test' } },
    files,
  });
  await machine.exec('npm', ['install', '--package-lock-only', '--offline'], { cwd: project.path });
  await project.commit({});
  project.env.HOME = machine.folder('home');
  await project.story({ builder: [`npm test && git status && git log -1 && git diff && ${RIGHT}`] });

  expect((await project.build()).json).toMatchObject({ status: 'merge-ready', cycles: 0 });
  expect(readdirSync(join(project.env.HOME, '.npm/_cacache'))).toContain('content-v2');
});

test('doctor --checks runs set-up and the checks in the sandbox, and names the path that was denied', async () => {
  const data = join(machine.folder('tool data'), 'db');
  const config = { worktree: { setup: 'true' }, checks: { fine: 'true', needy: `seq 30; touch '${data}'` } };
  const project = await createProject(machine, { config });
  const { exitCode, json } = await project.run(['doctor', '--checks', '--json']);
  expect(exitCode).toBe(3);
  expect(json.filter(({ name }) => /^check|set-up/.test(name)).map(({ ok, denied }) => [ok, denied])).toEqual([
    [true, []],
    [true, []],
    [false, [data]],
  ]);
  const [, log] = /All of its output: (.*)/.exec(json.find(({ name }) => name === 'check needy').fix);
  expect(readFileSync(log, 'utf8')).toContain('\n15\n');

  await project.story({ builder: [RIGHT] });
  expect((await project.build()).json.notes).toEqual([expect.stringContaining(`The sandbox denied ${data}`)]);
  project.configure({ ...config, sandbox: { writable: [join(data, '..')] } });
  expect((await project.run(['doctor', '--checks'])).exitCode).toBe(0);
});

test('where no sandbox can start, build says how to get one and stops, unless it is turned off', async () => {
  const bare = freshMachine();
  const project = await createProject(bare);
  await project.story({ builder: [RIGHT] });
  rmSync(join(bare.bin, 'bwrap'));
  expect(await project.build()).toMatchObject({
    exitCode: 4,
    stderr: expect.stringMatching(/install bubblewrap.*mode = "off"/s),
  });
  expect(await bare.run(['demo'])).toMatchObject({
    exitCode: 0,
    stderr: expect.stringContaining('No sandbox can start here'),
  });
  writeFiles(bare.bin, { bwrap: '#!/bin/sh\necho "setting up uid map: Permission denied" >&2; exit 1' });
  expect(await project.build()).toMatchObject({
    exitCode: 4,
    stderr: expect.stringMatching(/uid map.*user namespaces/s),
  });
  expect(project.runs('builder')).toEqual([]);

  project.configure({ sandbox: { mode: 'off' } });
  expect((await project.build()).exitCode).toBe(0);
});

test.each(['on', 'off'])(
  'with the sandbox %s, cancel ends a process that left its session and ignores SIGTERM',
  async (mode) => {
    const project = await createProject(machine, { config: { sandbox: { mode } } });
    const marker = `stubborn-${mode}-${process.pid}`;
    const stubborn = `process.on("SIGTERM", () => {}); fs.writeFileSync(process.env.SCRIPTS + "/up", ""); setInterval(() => {}, 1000) // ${marker}`;
    writeFiles(project.scripts, {
      'parent.js': `require('child_process').spawn('node', ['-e', ${JSON.stringify(stubborn)}], { detached: true, stdio: 'ignore' });`,
    });
    await project.story({ builder: ['node "$SCRIPTS/parent.js"'] });
    await project.run(['build', 'task', '--detach']);
    await expect.poll(() => project.noted('up')).toHaveLength(1);
    expect(processesWith(marker)).toBe(1);
    await project.run(['cancel', 'task']);
    await expect.poll(() => processesWith(marker)).toBe(0);
  },
);

test('folders that a run has locked, even against their owner, stop neither the next reset nor the clean-up', async () => {
  const lock = 'mkdir -p cache/inner; touch cache/inner/file; chmod 555 cache/inner';
  const project = await createProject(machine, {
    config: { checks: { test: `test ! -e cache; ${lock}; grep right answer.txt` } },
    files: { '.gitignore': 'cache\n' },
  });
  await project.story({ builder: ['touch answer.txt', `${RIGHT}; ${lock}`] });
  expect((await project.build()).json).toMatchObject({ status: 'merge-ready', cycles: 1 });
  await project.decide('ship', 'task');
  expect((await project.run(['gc', '--json'])).json.worktrees).toHaveLength(2);
});

test('a check may write a file in /tmp that exists outside, and that one is not changed', async () => {
  const name = `/tmp/handrail-test-${process.pid}.out`;
  writeFiles('/', { [name]: 'mine' });
  onTestFinished(() => rmSync(name));
  const project = await createProject(machine, { config: { checks: { test: `echo theirs > ${name}` } } });
  await project.story({ builder: [RIGHT] });
  expect((await project.build()).json.status).toBe('merge-ready');
  expect(readFileSync(name, 'utf8')).toBe('mine');
});
