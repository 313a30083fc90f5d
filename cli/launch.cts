#!/usr/bin/env node
// CommonJS, since Node's loader of modules would alone take `guard edit` past its time.
const isEditGuard = /^guard edit(?: --host (?:claude|codex|cursor|copilot|amp))?$/.test(
  process.argv.slice(2).join(' '),
);

const program = isEditGuard ? './guard-edit.cjs' : './compile-cache.cjs';

if (Number.parseInt(process.versions.node, 10) >= 26) {
  require(program);
} else {
  console.error(`Handrail cannot run on Node ${process.version}.\nInstall Node 26 or later.`);
  process.exitCode = 4;
}
