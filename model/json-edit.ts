import { applyEdits, findNodeAtLocation, type JSONPath, modify, parseTree } from 'jsonc-parser';
import { HandrailError } from './errors.ts';
import { parseJsonc } from './jsonc.ts';

/** Another program's settings, which may hold comments. */
export function parseSettings(text: string, file: string, { isStrict = false } = {}): Record<string, unknown> {
  const parsed = parseJsonc(text, file, {
    allowTrailingComma: !isStrict,
    disallowComments: isStrict,
    allowEmptyContent: true,
  });
  // An empty file has no value, but `null` is one, and no setting can be put in it.
  const { value = {} } = 'value' in parsed ? parsed : { value: null };
  if (value && typeof value === 'object' && !Array.isArray(value)) return value as Record<string, unknown>;
  throw new HandrailError(
    'input',
    'problem' in parsed ? `${parsed.problem}.` : `${file}:1: this is not valid JSON (it is not an object).`,
    'Correct it, then run the command again. Nothing was written.',
  );
}

/** Sets one value, or removes it with `undefined`, and keeps the file's comments, indentation and line endings. */
export function withSetting(text: string, path: JSONPath, value: unknown): string {
  const index = path.at(-1);
  const items =
    typeof index === 'number' && value === undefined ? nodeAt(text, path.slice(0, -1))?.children : undefined;
  const [before, last] = items?.length === Number(index) + 1 ? items.slice(-2) : [];
  // The library leaves a character of a list's last item behind, unless a space follows it.
  if (before && last) return text.slice(0, before.offset + before.length) + text.slice(last.offset + last.length);

  const indent = /^([ \t]+)"/m.exec(text)?.[1] ?? '  ';
  const eol = text.includes('\r\n') ? '\r\n' : '\n';
  const start = text.trim() ? text : `{}${eol}`;
  const formattingOptions = { eol, insertSpaces: !indent.includes('\t'), tabSize: indent.length };
  // The formatter redoes each line that an edit touches. Ahead of the first key, that is none of the owner's.
  const isOneLine = /\S{3}/.test(start) && !start.trim().includes('\n');
  return applyEdits(
    start,
    modify(start, path, value, {
      formattingOptions: isOneLine ? undefined : formattingOptions,
      getInsertionIndex: () => 0,
    }),
  );
}

function nodeAt(text: string, path: JSONPath) {
  const root = parseTree(text);
  return root && findNodeAtLocation(root, path);
}
