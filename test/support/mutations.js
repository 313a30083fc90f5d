// Valid samples, damaged in ways that keep enough of their form to get past a parser's first test.
import * as fc from 'fast-check';

const ODD_VALUES = [
  ...['null', 'true', '0', '-1', '1.5', '1e999', '""', '"__proto__"', '"constructor"', '"\\ud800\\u0000"'],
  ...['[]', '[null]', '[[]]', '{}', '{"__proto__":null}', '{"toString":1,"valueOf":1}', '[{"toString":1}]'],
];
const ODD_PIECES = [
  ...' \t\n\r\0\\/"\'`*_#!&:;,.-+=|<>()[]{}@$%?~\ufeff\u00a0\u2028',
  ...['__proto__', 'constructor', '---', '```', '<!--', '-->', '../', '*a', '&a ', '!!binary ', '\ud800', '\x1b['],
  ...ODD_VALUES,
];

const piecesOf = (text) => text.match(/\w+|./gs) ?? [];
const replaced = (parts, at, replace) =>
  parts.flatMap((part, index) => (index === at % parts.length ? replace(part) : part));

const textEdit = fc.tuple(fc.noBias(fc.nat(9999)), fc.constantFrom(...ODD_PIECES)).chain(([at, odd]) =>
  fc.constantFrom(
    (text) => text.slice(0, at % (text.length + 1)),
    (text) => replaced(piecesOf(text), at, () => odd).join(''),
    (text) => replaced(piecesOf(text), at, (piece) => odd + piece).join(''),
    (text) => replaced(piecesOf(text), at, () => []).join(''),
    (text) => replaced(text.split('\n'), at, () => []).join('\n'),
    (text) => replaced(text.split('\n'), at, (line) => [line, line]).join('\n'),
    (text) => replaced(text.split('\n'), at, (line) => line.replace(/(?<=[:=] |- ).*/, odd)).join('\n'),
  ),
);

/** The JSON of a value in which the part numbered `target` has another value or key, or is missing. */
function changedJson(whole, target, change, odd) {
  let count = 0;
  const write = (value, key) => {
    const label = (name) => (key === undefined ? '' : `"${name}":`);
    const isTarget = count++ === target;
    if (isTarget && change !== 'key') return change === 'value' ? label(key) + odd : [];
    const start = label(isTarget ? '__proto__' : key);
    if (Array.isArray(value)) return `${start}[${value.flatMap((item) => write(item))}]`;
    if (Object(value) !== value) return start + JSON.stringify(value);
    return `${start}{${Object.entries(value).flatMap(([name, item]) => write(item, name))}}`;
  };
  return String(write(whole));
}

const partsIn = (value) =>
  Object(value) === value ? Object.values(value).reduce((sum, part) => sum + partsIn(part), 1) : 1;
export const textOf = (sample) => (typeof sample === 'string' ? sample : JSON.stringify(sample));

/** A sample is text, or a value that stands for its JSON. */
export function mutationsOf(sample) {
  const asText = fc
    .array(textEdit, { minLength: 1, maxLength: 4 })
    .map((edits) => edits.reduce((text, edit) => edit(text), textOf(sample)));
  if (typeof sample === 'string') return asText;
  const asJson = fc
    .tuple(
      fc.nat(partsIn(sample) - 1),
      fc.constantFrom('value', 'value', 'key', 'missing'),
      fc.constantFrom(...ODD_VALUES),
    )
    .map((choices) => changedJson(sample, ...choices));
  return fc.oneof(asText, { arbitrary: asJson, weight: 3 });
}
