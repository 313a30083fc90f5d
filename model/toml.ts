import { parse, TomlError } from 'smol-toml';
import * as z from 'zod';
import { HandrailError } from './errors.ts';
import { suggest } from './suggest.ts';
import { oneLine } from './text.ts';

type Path = readonly PropertyKey[];

const FIX_FOR_SYNTAX = 'Write each setting once, as name = "text" with straight quotes, name = 2.5 or name = true';
const FIX_FOR_BACKSLASH = "Write a path with / and not \\, or put the text in 'single quotes'";

/** Parses a TOML file against a schema. A fault names the file, the line and the fix. */
export function parseToml<Schema extends z.ZodType>(
  text: string,
  file: string,
  schema: Schema,
  checker = 'handrail doctor',
): z.output<Schema> {
  const document = parseSyntax(text, file, checker);
  const result = schema.safeParse(document, { jitless: true });
  if (result.success) return result.data;

  // A setting in the wrong place is also missing from the right one, and the first says more.
  const { issues } = result.error;
  const issue = issues.find(({ code }) => code === 'unrecognized_keys') ?? (issues[0] as z.core.$ZodIssue);
  const path = issue.code === 'unrecognized_keys' ? [...issue.path, ...issue.keys.slice(0, 1)] : issue.path;
  const place = `${file}:${lineOf(text, path)}`;
  const name = oneLine(path.filter((part) => typeof part === 'string').join('.'));
  if (issue.code === 'unrecognized_keys') {
    throw new HandrailError('input', `${place}: there is no setting "${name}".`, fixForUnknown(schema, path));
  }
  const value = valueAt(document, path);
  // A fault that lies between two settings is not in this one's value.
  const found =
    (issue.code === 'custom' && issue.params?.isWhole) || value === undefined || typeof value === 'object'
      ? ''
      : `, not ${oneLine(JSON.stringify(value), 60)}`;
  const rule = issue.message.startsWith('Invalid') ? `has the wrong form (${issue.message})` : issue.message;
  throw new HandrailError('input', `${place}: ${name} ${rule}${found}.`, `Correct ${place}, then run: ${checker}`);
}

function parseSyntax(text: string, file: string, checker: string): unknown {
  try {
    return parse(text);
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    const cause = error.message.split('\n')[0]?.replace('Invalid TOML document: ', '');
    const line = oneLine(text.split('\n')[error.line - 1] ?? '', 120);
    throw new HandrailError(
      'input',
      `${file}:${error.line}: this is not valid TOML (${cause}): ${line}`,
      `${cause?.includes('escape') ? FIX_FOR_BACKSLASH : FIX_FOR_SYNTAX}, then run: ${checker}`,
    );
  }
}

function fixForUnknown(schema: z.ZodType, path: Path): string {
  const key = String(path.at(-1));
  const siblings = Object.keys(shapeAt(schema, path.slice(0, -1)));
  const table = Object.keys(shapeAt(schema, [])).find((name) => Object.hasOwn(shapeAt(schema, [name]), key));
  if (table) return `Move it under [${table}].`;
  if (Object.hasOwn(shapeAt(schema, []), key)) return 'Move it to the top of the file, above the first [table].';
  const meant = suggest(key, siblings);
  return meant ? `Change it to "${meant}".` : `Remove it. The settings there are: ${siblings.join(', ')}.`;
}

function shapeAt(schema: z.core.$ZodType | undefined, path: Path): Record<string, z.core.$ZodType> {
  if (schema instanceof z.ZodDefault || schema instanceof z.ZodPrefault || schema instanceof z.ZodOptional) {
    return shapeAt(schema.unwrap(), path);
  }
  if (schema instanceof z.ZodRecord && path.length > 0) return shapeAt(schema.valueType, path.slice(1));
  if (!(schema instanceof z.ZodObject)) return {};
  return path.length === 0 ? schema.shape : shapeAt(schema.shape[String(path[0])], path.slice(1));
}

/** The parser keeps no positions, so this finds the shortest run of lines that sets the value. */
export function lineOf(text: string, path: Path): number {
  const lines = text.split('\n');
  const name = String(path.findLast((part) => typeof part === 'string'));
  const candidates = lines.flatMap((line, index) => (line.includes(name) ? [index] : []));
  // A run that sets it still does when it is longer, so halving finds the first.
  let [low, high] = [0, candidates.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (valueAt(parseThrough(lines, candidates[middle] ?? 0), path) === undefined) low = middle + 1;
    else high = middle;
  }
  const line = candidates[low];
  if (line !== undefined) return line + 1;
  return path.length > 1 ? lineOf(text, path.slice(0, -1)) : 1;
}

/** Parses up to the end of the statement that holds line `start`. */
function parseThrough(lines: string[], start: number): unknown {
  for (let end = start + 1; end <= lines.length; end++) {
    if (end > start + 1 && !/[\]}]|"{3}|'{3}/.test(lines[end - 1] ?? '')) continue;
    try {
      return parse(`${lines.slice(0, end).join('\n')}\n`);
    } catch {
      // The value goes on over the next line.
    }
  }
  return undefined;
}

function valueAt(document: unknown, path: Path): unknown {
  return path.reduce<unknown>((value, key) => (value as Record<PropertyKey, unknown> | undefined)?.[key], document);
}
