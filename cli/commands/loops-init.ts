import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { findRepository } from '../../activities/git/repository.ts';
import { loopNames } from '../../activities/loops/names.ts';
import { HandrailError } from '../../model/errors.ts';
import { LOOPS_FOLDER, loopPath } from '../../model/loops/names.ts';
import { oneLine } from '../../model/text.ts';
import { writeEditorSchema } from '../editor-schema.ts';
import { type Result, table } from '../output.ts';
import { canAsk } from '../people.ts';

const DISABLED = /^enabled *= *false *(?:\r?\n|$)/m;

export default async function loopsInit({ enable, yes }: { enable: string[]; yes?: boolean }): Promise<Result> {
  const { root } = await findRepository();
  const own = fileURLToPath(new URL('..', import.meta.url));
  const defaults = loopNames({ root: own }).map((name) => {
    const source = readFileSync(join(own, loopPath(name)), 'utf8');
    return {
      name,
      source,
      description: /^description = "(.*)"/m.exec(source)?.[1] ?? '',
      isThere: existsSync(join(root, loopPath(name))),
    };
  });
  const unknown = enable.find((name) => name !== 'all' && !defaults.some((each) => each.name === name));
  if (unknown)
    throw new HandrailError(
      'input',
      `There is no default loop "${oneLine(unknown, 60)}".`,
      `Use all, or one of: ${defaults.map(({ name }) => name).join(', ')}`,
    );

  const offered = defaults.filter(({ source, isThere }) => !isThere && DISABLED.test(source));
  const chosen = enable.length === 0 && offered.length > 0 && !yes && canAsk() ? await offer(offered) : enable;
  writeEditorSchema({ root }, 'loop');
  mkdirSync(join(root, LOOPS_FOLDER), { recursive: true });
  const loops = defaults.map(({ name, source, description, isThere }) => {
    const path = join(root, loopPath(name));
    const before = isThere ? readFileSync(path, 'utf8') : `#:schema ../.handrail/schemas/loop.json\n\n${source}`;
    const text = chosen.includes(name) || chosen.includes('all') ? before.replace(DISABLED, '') : before;
    if (isThere && text === before) return { name, description, state: 'kept' };
    writeFileSync(path, text);
    return { name, description, state: DISABLED.test(text) ? 'disabled' : 'enabled' };
  });
  const rows = table(loops.map(({ name, state, description }) => [loopPath(name), state, description]));
  return {
    json: loops,
    text: `${rows}\n\nTo enable one, add --enable NAME. Nothing runs until: handrail loops apply`,
  };
}

async function offer(loops: { name: string; description: string }[]): Promise<string[]> {
  const { multiselect } = await import('@clack/prompts');
  const options = loops.map(({ name, description }) => ({ value: name, label: `${name}: ${description}` }));
  const chosen = await multiselect({
    message: 'digest and housekeeping start enabled. Enable any of these too?',
    options,
    required: false,
    output: process.stderr,
  });
  if (Array.isArray(chosen)) return chosen;
  throw new HandrailError('blocked', 'Nothing was written.', 'Run: handrail loops init');
}
