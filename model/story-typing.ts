// Stories as people and their editors write them, turned into the Markdown that they meant. Every line keeps its number.

export type Section = 'criteria' | 'files';

/** A label such as "Files:" counts as the deepest heading, so that any heading or label ends its section. */
export const LABEL_DEPTH = 6;

const SECTION_NAMES: [Section, RegExp][] = [
  ['criteria', /^acceptance(?: criteri(?:a|on))?$/],
  ['files', /^(?:files?|file list|files to (?:change|edit|touch|modify))$/],
];

/** Word's own bullets arrive as characters for private use, or as an "o" and a tab. */
const PASTED_BULLET = /^(\s*)(?:[•◦▪●‣·–—−☐☑☒\uf0a7\uf0b7]\s*|o\t|\(\d+\)\s|(?=\[[ xX]?\]\s)|-(?=[^\s-]))/u;
const BULLET = /^(\s*)(?:[-*+]|\d+[.)])\s/;

export function sectionNamed(heading: string): Section | undefined {
  const name = heading
    .slice(0, 100)
    .toLowerCase()
    .replace(/\([^()]*\)/g, '')
    .replace(/[^\p{L}]+/gu, ' ')
    .trim();
  return SECTION_NAMES.find(([, pattern]) => pattern.test(name))?.[0];
}

export function asMeant(markdown: string): string {
  const lines = markdown.split('\n');
  let fence: string | undefined;
  let isFirst = true;
  let inSection = false;
  /** How far the section's first bullet is indented. */
  let margin: string | undefined;

  const meant = (typed: string, index: number) => {
    const mark = /^\s*(`{3,}(?![^`]*`)|~{3,}|<!--(?!.*-->))/.exec(typed)?.[1];
    if (fence) {
      if (fence === '<!--' ? typed.includes('-->') : mark?.startsWith(fence)) fence = undefined;
      return typed;
    }
    fence = mark;
    // A Japanese keyboard's space, among others, is none to Markdown.
    const line = typed.replace(/^(#{1,6}|[-*+])[^\S\t]/, '$1 ');
    const isTitle = isFirst && /^#[^\s#]/.test(line);
    isFirst = false;

    const heading = sectionHeading(line, lines[index + 1] ?? '', lines[index + 2] ?? '');
    if (heading) {
      inSection = true;
      margin = undefined;
      if (lines[index + 1]?.match(/^=+$/)) lines[index + 1] = '';
      return heading;
    }
    if (isTitle) return `# ${line.slice(1)}`;
    if (/^#+\s/.test(line) || (inSection && /^#{2,6}\p{L}/u.test(line))) {
      inSection = false;
      return line.replace(/^#+(?=\p{L})/u, '$& ');
    }
    if (/^\w/.test(line) && sectionNamed(line)) inSection = true;
    if (!inSection) return line;

    const bulleted = line.replace(PASTED_BULLET, '$1- ');
    margin ??= BULLET.exec(bulleted)?.[1];
    return margin && bulleted.startsWith(margin) ? bulleted.slice(margin.length) : bulleted;
  };
  return lines.map((line, index) => line && meant(line, index)).join('\n');
}

/** The line as a heading, if it opens a section. A bare name does so only above an underline or a list. */
function sectionHeading(line: string, next: string, afterNext: string): string | undefined {
  if (!sectionNamed(line)) return undefined;
  if (/^ {0,3}#/.test(line)) return line.replace(/(#+)\s?/, '$1 ');
  const isBare = /^[*_]?\p{Lu}[\p{L} ]*[*_]?$/u.test(line);
  if (isBare && /^(?:={2,}|-{2,})$/.test(next)) return `${next.startsWith('=') ? '#' : '##'} ${line}`;
  const first = next || afterNext;
  // "Files" above a list of sentences is prose.
  const isAboveList =
    [BULLET, PASTED_BULLET].some((bullet) => bullet.test(first)) &&
    (sectionNamed(line) !== 'files' || /^\s*\S+\s+(?:\S+$|\S*[./*`]\S)/.test(first.slice(0, 300)));
  const isLabel = /^ {0,3}(?:\*\*|__)|^\w.*[:：]$/.test(line) || (isBare && isAboveList);
  return isLabel ? `${'#'.repeat(LABEL_DEPTH)} ${line}` : undefined;
}
