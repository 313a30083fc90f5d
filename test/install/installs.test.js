import { readdirSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import { extract } from 'tar';
import { expect, inject, test } from 'vitest';
import { processesWith } from '../support/machine.js';
import { createProject, freshMachine, MERGE, RIGHT, WRONG } from '../support/project.js';
import { install, VERSION } from './support.js';

const { toolchains, repository, tarball } = inject('sources');
const SOURCES = { 'the package': tarball, git: `git+${pathToFileURL(repository)}` };

test.for([
  ['the package', 11],
  ['the package', 12],
  ['git', 11],
  ['git', 12],
])('an install from %s with npm %i runs the demo, and a story through to ship', async ([source, major]) => {
  const machine = freshMachine();
  const prefix = await install(machine, toolchains[major], SOURCES[source]);
  const installed = join(prefix, 'lib/node_modules/handrail');
  expect(realpathSync(machine.command[0])).toBe(join(installed, 'dist/handrail.cjs'));
  expect(readdirSync(installed).sort()).toEqual(
    'LICENSE README.md dist loops node_modules package.json schemas'.split(' '),
  );
  expect((await machine.run(['--version'])).stdout).toBe(VERSION);

  expect((await machine.run(['demo', '--json'])).json).toMatchObject({ status: 'merge-ready', cycles: 2 });
  expect(processesWith(`${process.execPath} ${installed}/dist/worker.`)).toBe(1);

  const project = await createProject(machine, { config: { agents: { reviewer: 'other' } } });
  await project.story({ builder: [WRONG, RIGHT], reviewer: [MERGE] });
  expect((await project.build()).json).toMatchObject({ status: 'merge-ready', cycles: 1 });
  expect((await project.decide('ship', 'task')).exitCode).toBe(0);
  expect(project.read('answer.txt')).toBe('right 2\n');

  // These reach what a story does not: the default loops, and the libraries that are loaded late.
  expect((await project.run(['loops', 'init', '--json'])).json).toContainEqual(
    expect.objectContaining({ name: 'digest' }),
  );
  const late = 'await import("open"); (await import("@lydell/node-pty")).spawn("true", [], {})';
  expect(
    await machine.exec(process.execPath, ['--input-type=module', '--eval', late], { cwd: installed }),
  ).toMatchObject({
    exitCode: 0,
  });
});

test('the package holds programs, loops and notices, and depends on just what the programs import', async () => {
  const root = freshMachine().folder('unpacked');
  await extract({ file: tarball, cwd: root, strip: 1 });
  const read = (name) => readFileSync(join(root, name), 'utf8');
  const files = readdirSync(join(root, 'dist'));
  const programs = files.filter((name) => /\.c?js$/.test(name));
  expect(files.filter((name) => !programs.includes(name))).toEqual(['NOTICES.txt']);
  // One from each kind of bundle: the CLI's, the worker's and the workflows'.
  for (const name of ['commander', '@octokit/core', '@temporalio/workflow'])
    expect(read('dist/NOTICES.txt')).toMatch(new RegExp(`^${name} \\S+ \\(MIT\\)\\n\\n[^=]*Copyright`, 'm'));

  // The CLI takes `require` as a parameter, which would hide its imports from esbuild.
  writeFileSync(
    join(root, 'dist/cli.cjs'),
    read('dist/cli.cjs').replace('function(module,require,', 'function(module,_,'),
  );
  const { metafile } = await build({
    entryPoints: programs.map((name) => ({ in: join(root, 'dist', name), out: name })),
    bundle: true,
    external: ['*'],
    platform: 'node',
    format: 'esm',
    outdir: root,
    write: false,
    metafile: true,
    logLevel: 'error',
  });
  const imported = Object.values(metafile.inputs)
    .flatMap(({ imports }) => imports)
    .filter(({ path }) => !path.startsWith('node:') && !isBuiltin(path))
    .flatMap(({ path }) => /^(?:@[^/]+\/)?\w[^/]*/.exec(path) ?? []);
  expect([...new Set(imported)].sort()).toEqual(Object.keys(JSON.parse(read('package.json')).dependencies));
});
