// The licences of bundled libraries ask that their notices go with every copy.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const PACKAGE = /^.*node_modules\/(?:@[^/]+\/)?[^/]+/;

/** Takes esbuild's metafiles, and the workflow bundle, in which webpack names each module. */
export function writeNotices(path, metafiles, workflowCode) {
  const files = [
    ...metafiles.flatMap(({ outputs }) => Object.values(outputs)).flatMap(({ inputs }) => Object.keys(inputs)),
    ...[...workflowCode.matchAll(/^\/\*\*\*\/ "(\.[^"]+)"/gm)].map(([, file]) => file),
  ];
  const folders = new Set(files.flatMap((file) => PACKAGE.exec(file) ?? []));
  const notices = [...new Set([...folders].map(noticeOf))].sort();
  writeFileSync(path, ['The files in this folder hold these libraries.', ...notices].join(`\n\n${'='.repeat(80)}\n`));
}

function noticeOf(folder) {
  const { name, version, license, author } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const texts = readdirSync(folder)
    .filter((file) => /^(licen[cs]e|copying|notice)/i.test(file))
    .map((file) => readFileSync(join(folder, file), 'utf8').trim());
  if (!license && texts.length === 0) throw new Error(`${name} names no licence, so it cannot be bundled.`);
  const missing = `Its package has no licence file.${author ? ` Its author is ${author.name ?? author}.` : ''}`;
  return [`${name} ${version}${license ? ` (${license})` : ''}`, ...(texts.length > 0 ? texts : [missing])].join(
    '\n\n',
  );
}
