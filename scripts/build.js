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
  target: 'node20',
  alias: { '@secretlint/profiler': './scripts/no-profiler.js' },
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

rmSync('dist', { recursive: true, force: true });
const [workflows, ...bundles] = await Promise.all([
  bundleWorkflowCode({
    workflowsPath: resolve('workflows/index.ts'),
    payloadConverterPath: resolve('workflows/payload-converter.ts'),
    logger: new DefaultLogger('WARN'),
  }),
  // Split, so that a command loads only its own code.
  build({ ...programs, entryPoints: { handrail: 'cli/main.ts' }, splitting: true, chunkNames: 'cli-[name]-[hash]' }),
  build({
    ...programs,
    entryPoints: { handrail: 'cli/launch.cts', 'guard-edit': 'cli/guard/edit-main.ts' },
    format: 'cjs',
    outExtension: { '.js': '.cjs' },
    banner: {},
    sourcemap: false,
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
writeFileSync('dist/workflows.js', workflows.code);
const metafiles = bundles.map(({ metafile }) => metafile);
writeNotices('dist/NOTICES.txt', metafiles, workflows.code);
chmodSync('dist/handrail.cjs', 0o755);
