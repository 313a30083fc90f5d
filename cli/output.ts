import { styleText } from 'node:util';
import { redact } from '../model/secrets.ts';
import { inert } from '../model/text.ts';
import { fitted } from './views/fitted.ts';

/** What a command comes to: `json` is printed under --json, and `text` otherwise. */
export interface Result {
  json: unknown;
  /** `json` as text, where that is at hand and is too large to be made again. */
  serialised?: () => Buffer;
  text: string;
  /** The text is a file or a diff, whose lines must not be broken. */
  isVerbatim?: true;
  exit?: number;
  /** For a loop: a name for each thing that it lists. By default, the members of an array. */
  items?: string[];
  /** For a loop: a person knows all that there is to say. */
  isTold?: true;
}

type Style = 'bold' | 'dim' | 'green' | 'red' | 'yellow';

let listener: ((line: string) => boolean) | undefined;

/** For a caller with no stderr that anyone reads. The listener says whether it took the line. */
export function listenToNotices(listen: (line: string) => boolean): void {
  listener = listen;
}

/** Progress and notices, which never mix with the result. */
export function say(line: string): void {
  const text = redact(inert(line));
  if (!listener?.(text)) show(text);
}

/** What a person reads before they answer. It has been made safe, and may have colour. */
export function show(text: string, stream: NodeJS.WriteStream = process.stderr): void {
  stream.write(`${fitted(text, stream)}\n`);
}

export function isLive(stream: NodeJS.WriteStream): boolean {
  return Boolean(stream.isTTY) && process.env.TERM !== 'dumb';
}

export function paint(style: Style, text: string): string {
  const hasColour = isLive(process.stdout) && isLive(process.stderr) && !process.env.NO_COLOR;
  return hasColour ? styleText(style, text) : text;
}

/** Aligns rows in columns. The last column is left ragged. */
export function table(rows: readonly (readonly string[])[]): string {
  const width = (cell = '') => (cell.includes('\x1b') ? inert(cell) : cell).length;
  const widths = (rows[0] ?? []).map((_, column) => rows.reduce((most, row) => Math.max(most, width(row[column])), 0));
  const padded = (cell: string, column: number) => cell + ' '.repeat((widths[column] ?? 0) - width(cell));
  const shown = (_: string, column: number) => widths[column] !== 0;
  return rows.map((row) => row.map(padded).filter(shown).join('  ').trimEnd()).join('\n');
}

export function indented(text: string): string {
  return text.replace(/^(?=.)/gm, '  ');
}
