import MarkdownIt, { type Token } from 'markdown-it';
import { HandrailError } from './errors.ts';

export interface Located {
  text: string;
  line: number;
}

/** A block at the top level, whose `text` is its source. */
export type Block = Located &
  (
    | { type: 'heading'; depth: number; words: string }
    | { type: 'paragraph'; words: string; isBold: boolean }
    | { type: 'list'; items: Located[] }
    | { type: 'code' | 'other' }
  );

const DEEPEST = 100;
// Without `reference`, a link's definition is a paragraph, and so stays in the text.
const parser = new MarkdownIt('commonmark', { maxNesting: DEEPEST }).disable('reference');

/** The blocks of a document, less its comments and rules. */
export function blocksIn(markdown: string, file: string): Block[] {
  const lines = markdown.split('\n');
  const located = ({ map }: Token): Located => ({
    text: lines
      .slice(...(map ?? []))
      .join('\n')
      .trimEnd(),
    line: (map?.[0] ?? 0) + 1,
  });
  const tokens = parser.parse(markdown, {});
  const blocks: Block[] = [];
  for (const [index, token] of tokens.entries()) {
    const last = blocks.at(-1);
    if (token.level === 0 && token.map) blocks.push(...blockOf(token, located(token), tokens[index + 1]));
    else if (last?.type !== 'list' || token.type !== 'list_item_open') continue;
    else if (token.level === 1) last.items.push(located(token));
    // The parser gives up there, and takes the rest of the document for part of the list.
    else if (token.level >= DEEPEST - 2)
      throw new HandrailError('input', `${file}:${last.line}: this list is nested too deeply.`, 'Flatten it.');
  }
  return blocks;
}

function blockOf({ type, tag }: Token, { text, line }: Located, next: Token | undefined): Block[] {
  const place = { text: type === 'code_block' || type === 'html_block' ? text : text.trimStart(), line };
  const parts = next?.children ?? [];
  switch (type) {
    case 'heading_open':
      return [{ ...place, type: 'heading', depth: Number(tag.slice(1)), words: wordsOf(parts) }];
    case 'paragraph_open':
      return [{ ...place, type: 'paragraph', words: wordsOf(parts), isBold: isBold(parts) }];
    case 'bullet_list_open':
    case 'ordered_list_open':
      return [{ ...place, type: 'list', items: [] }];
    case 'fence':
    case 'code_block':
      return [{ ...place, type: 'code' }];
    default:
      return type === 'hr' || /^\s*<!--[\s\S]*-->$/.test(text) ? [] : [{ ...place, type: 'other' }];
  }
}

const wordsOf = (parts: Token[]) =>
  parts.map(({ type, content }) => (type.endsWith('break') ? '\n' : content)).join('');

const isBold = (parts: Token[]) =>
  parts.every(({ level, tag, type, content }) => level > 0 || tag === 'strong' || (type === 'text' && !content));
