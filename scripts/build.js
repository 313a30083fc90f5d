import { chmodSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { bundleWorkflowCode, DefaultLogger } from '@temporalio/worker';
import { build } from 'esbuild';
import { writeNotices } from './notices.js';

const { version } = JSON.parse(readFileSync('package.json', 'utf8'));

const programs = {
  bundle: true,
  metafile: true,
  platform: 'node',
  format: 'esm',
  target: 'node26',
  mainFields: ['module', 'main'],
  loader: { '.sh': 'text' },
  outdir: 'dist',
  minifyWhitespace: true,
  minifySyntax: true,
  sourcemap: 'linked',
  sourcesContent: false,
  // These load native code or a helper script, so they stay in their own folders.
  external: ['@temporalio/*', '@lydell/node-pty', 'open'],
  define: { BUILD: JSON.stringify({ version, builtAt: Date.now() }) },
  banner: { js: "import{createRequire as $require}from'node:module';const require=$require(import.meta.url);" },
};

const commonJs = { ...programs, format: 'cjs', outExtension: { '.js': '.cjs' }, banner: {}, sourcemap: false };

/** Each file is one function, which cli/compile-cache.ts calls. */
const cached = {
  ...commonJs,
  supported: { 'dynamic-import': false },
  define: { ...programs.define, 'import.meta.url': '$url' },
  banner: { js: '(function(module,require,$url){var exports=module.exports;' },
  footer: { js: '})' },
};

/** Few commands use these, and every command would pay for reading them. */
const LARGE_LIBRARIES = ['undici', 'octokit', 'yaml', 'execa', 'tar', '@decimalturn/toml-patch', '@clack/prompts'];
const fileOf = (name) => `library-${name.replace(/.*\//, '')}`;
const largeLibrariesApart = {
  name: 'large libraries apart',
  setup: ({ onResolve }) =>
    onResolve({ filter: new RegExp(`^(${LARGE_LIBRARIES.join('|')})$`) }, ({ path }) => ({
      path: `./${fileOf(path)}.cjs`,
      external: true,
      sideEffects: false,
    })),
};

rmSync('dist', { recursive: true, force: true });
const [workflows, ...bundles] = await Promise.all([
  bundleWorkflowCode({
    workflowsPath: resolve('workflows/index.ts'),
    payloadConverterPath: resolve('workflows/payload-converter.ts'),
    // Loaded once, and not for each workflow.
    preloadModules: ['@temporalio/workflow', '@temporalio/common', resolve('workflows/no-stacks.ts')],
    logger: new DefaultLogger('WARN'),
  }),
  // A module that is imported lazily still runs only when it is needed.
  build({ ...cached, entryPoints: { cli: 'cli/main.ts' }, plugins: [largeLibrariesApart] }),
  build({ ...cached, entryPoints: LARGE_LIBRARIES.map((name) => ({ in: name, out: fileOf(name) })) }),
  build({
    ...commonJs,
    entryPoints: {
      handrail: 'cli/launch.cts',
      'compile-cache': 'cli/compile-cache.ts',
      'guard-edit': 'cli/guard/edit-main.ts',
    },
  }),
  // Whole, so that a running worker loses nothing when these files are replaced.
  build({
    ...programs,
    entryPoints: {
      worker: 'workers/main.ts',
      revive: 'workers/revive.ts',
      keeper: 'activities/runner/keeper.ts',
      'in-terminal': 'activities/clouds/in-terminal.ts',
      'demo-agent': 'cli/demo/agent.ts',
    },
  }),
]);
// Text in ASCII is read in a third of the time. esbuild leaves other characters in patterns.
const escaped = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
for (const path of ['cli', ...LARGE_LIBRARIES.map(fileOf)].map((name) => `dist/${name}.cjs`))
  writeFileSync(path, readFileSync(path, 'utf8').replace(/[\u0080-\uffff]/g, escaped));
writeFileSync('dist/workflows.js', workflows.code);
const metafiles = bundles.map(({ metafile }) => metafile);
writeNotices('dist/NOTICES.txt', metafiles, workflows.code);
chmodSync('dist/handrail.cjs', 0o755);
