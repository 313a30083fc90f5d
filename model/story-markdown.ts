import type { Nodes, RootContent } from 'mdast';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { toString as plainText } from 'mdast-util-to-string';
import { HandrailError } from './errors.ts';
import { fileEntries } from './file-list.ts';
import { splitFrontMatter } from './front-matter.ts';
import { type Story, sourceOf } from './story.ts';
import { asMeant, LABEL_DEPTH, type Section, sectionNamed } from './story-typing.ts';
import { oneLine, plainLines } from './text.ts';

export interface Located {
  text: string;
  line: number;
}

export interface StoryFile {
  story: Story;
  criteria: Located[];
  /** The digest of the text, if it came from a file. */
  source?: string;
}

/** An issue has its `givenTitle` apart from its text. */
export async function parseStory(id: string, text: string, givenTitle?: string): Promise<StoryFile> {
  const file = sourceOf(id);
  const { markdown: typed, ...facts } = await splitFrontMatter(plainLines(text), file);
  const markdown = asMeant(typed);
  const nodes = fromMarkdown(markdown).children.filter((node) => !isComment(node) && node.type !== 'thematicBreak');
  const items: Record<Section, Located[]> = { criteria: [], files: [] };
  const body: string[] = [];
  let title = givenTitle;
  let open: { section: Section; depth: number } | undefined;
  let unreadUnderFiles: RootContent | undefined;

  for (const node of nodes) {
    const depth = node.type === 'heading' ? node.depth : isLabel(node) ? LABEL_DEPTH : Infinity;
    const section = node.type === 'heading' ? sectionNamed(plainText(node)) : undefined;
    if (open && depth <= open.depth) open = undefined;
    const found = open && !section ? itemsOf(node, markdown, open.section) : [];
    if (section) open = { section, depth };
    else if (open && found.length > 0) items[open.section].push(...found);
    else if (node.type === 'heading' && !title && !open && (depth === 1 || body.length === 0))
      title = oneLine(plainText(node));
    else {
      if (open?.section === 'files' && !isAttachments(textOf(node, markdown))) unreadUnderFiles ??= node;
      body.push(textOf(node, markdown));
    }
  }

  const files = items.files.flatMap((item) => fileEntries(item, file));
  // A Files section that cannot be read must not pass for "any file may change".
  if (files.length === 0 && unreadUnderFiles) {
    throw new HandrailError(
      'input',
      `${file}:${lineOf(unreadUnderFiles)}: the Files section is not a list of paths.`,
      'Write one path a line, as "- src/slug.js", or remove the section to allow any file.',
    );
  }
  const story: Story = {
    id,
    title: title || id,
    body: body.join('\n\n'),
    criteria: items.criteria.map((criterion) => criterion.text),
    files: files.length > 0 ? [...new Set(files)] : null,
    ...facts,
  };
  return { story, criteria: items.criteria };
}

/** A short line that stands in for a heading: "**Notes**" or "Notes:". */
function isLabel(node: RootContent): boolean {
  if (node.type !== 'paragraph') return false;
  const text = plainText(node);
  return /^[^\n]{1,40}$/.test(text) && (text.endsWith(':') || node.children.every((child) => child.type === 'strong'));
}

function itemsOf(node: RootContent, markdown: string, section: Section): Located[] {
  if (section === 'criteria') {
    if (node.type !== 'list') return [];
    return node.children.map((item) => ({ text: itemText(textOf(item, markdown)), line: lineOf(item) }));
  }
  // Paths are read from the source, since Markdown would take `__init__` and `**` for emphasis.
  const lines = textOf(node, markdown)
    .split('\n')
    .map((line, index) => ({ text: itemText(line), line: lineOf(node) + index }))
    .filter(({ text }) => text !== '' && !/^(?:```|~~~)/.test(text) && !isAttachments(text));
  const isBarePaths = node.type === 'paragraph' && !isLabel(node) && lines.every(({ text }) => !/[^,] /.test(text));
  return node.type === 'list' || node.type === 'code' || isBarePaths ? lines : [];
}

/** What GitHub writes for files that are dropped into an issue. They are no paths. */
function isAttachments(source: string): boolean {
  return source
    .split('\n')
    .every((line) => /https:\/\/\S+\/(?:user-attachments\/|files\/\d+\/|assets\/\d+\/)/.test(line));
}

function itemText(source: string): string {
  return source
    .replace(/^\s*(?:[-*+]|\d+[.)])(?:\s+|$)(?:\[[ xX]\](?:\s+|$))?/, '')
    .replace(/\n[ \t]{1,4}/g, '\n')
    .trim();
}

const isComment = (node: RootContent) => node.type === 'html' && /^\s*<!--[\s\S]*-->$/.test(node.value);
const lineOf = (node: Nodes) => node.position?.start.line ?? 1;
const textOf = (node: Nodes, markdown: string) =>
  markdown.slice(node.position?.start.offset, node.position?.end.offset);
