import { HandrailError } from './errors.ts';
import { fileEntries } from './file-list.ts';
import { splitFrontMatter } from './front-matter.ts';
import { type Block, blocksIn, type Located } from './markdown.ts';
import { type Story, sourceOf } from './story.ts';
import { doubtsAbout } from './story-doubts.ts';
import { asMeant, LABEL_DEPTH, type Section, sectionNamed } from './story-typing.ts';
import { oneLine, plainLines } from './text.ts';

const NEGATIVE = /\b(?:not|never|except|avoid|without|excluding|out of|forbidden)\b|n['’]t\b/i;

export interface StoryFile {
  story: Story;
  criteria: Located[];
  /** Where it is written, for messages. */
  file: string;
  doubts: string[];
  /** The digest of the text, if it came from a file. */
  source?: string;
}

/** An issue has its `givenTitle` apart from its text, and an epic's `file` may be anywhere. */
export async function parseStory(
  id: string,
  text: string,
  { givenTitle, file = sourceOf(id) }: { givenTitle?: string; file?: string } = {},
): Promise<StoryFile> {
  const { markdown: typed, ...facts } = await splitFrontMatter(plainLines(text), file);
  const items: Record<Section, Located[][]> = { criteria: [], files: [] };
  const body: Block[] = [];
  let title = givenTitle;
  let open: { section: Section; depth: number } | undefined;
  let unreadUnderFiles: Block | undefined;

  for (const block of blocksIn(asMeant(typed), file)) {
    const isLeadIn = open && items[open.section].length === 0 && /^\w+ .*:$/.test(block.text);
    if (isLeadIn && NEGATIVE.test(block.text.slice(-200)))
      throw new HandrailError(
        'input',
        `${file}:${block.line}: "${oneLine(block.text, 60)}" would turn the list below it into its opposite.`,
        'Say it in each item: "- It never deletes a file", or for a path to keep out, "- !src/keys.js".',
      );
    const depth = block.type === 'heading' ? block.depth : isLabel(block) && !isLeadIn ? LABEL_DEPTH : Infinity;
    const section = block.type === 'heading' ? sectionNamed(block.words) : undefined;
    if (open && depth <= open.depth) open = undefined;
    const found = open && !section ? itemsOf(block, open.section) : [];
    if (section) open = { section, depth };
    else if (open && found.length > 0) items[open.section].push(found);
    else if (block.type === 'heading' && !title && !open && (depth === 1 || body.length === 0))
      title = oneLine(block.words);
    else {
      if (open?.section === 'files' && !isAttachments(block.text)) unreadUnderFiles ??= block;
      body.push(block);
    }
  }

  const [first] = body;
  if (!title && first?.type === 'paragraph' && first.isBold && !first.words.endsWith(':')) {
    title = oneLine(first.words);
    body.shift();
  }

  const criteria = items.criteria.flat();
  const files = items.files.flat().flatMap((item) => fileEntries(item, file));
  // A Files section that cannot be read must not pass for "any file may change".
  if (files.length === 0 && unreadUnderFiles) {
    throw new HandrailError(
      'input',
      `${file}:${unreadUnderFiles.line}: the Files section is not a list of paths.`,
      'Write one path a line, as "- src/slug.js", or remove the section to allow any file.',
    );
  }
  const story: Story = {
    id,
    title: title || id,
    body: body.map((block) => block.text).join('\n\n'),
    criteria: criteria.map((criterion) => criterion.text),
    files: files.length > 0 ? [...new Set(files)] : null,
    ...facts,
  };
  return { story, criteria, file, doubts: doubtsAbout(body, story, file) };
}

/** A short line that stands in for a heading: "**Notes**" or "Notes:". */
function isLabel(block: Block): boolean {
  return block.type === 'paragraph' && /^[^\n]{1,40}$/.test(block.words) && (block.words.endsWith(':') || block.isBold);
}

function itemsOf(block: Block, section: Section): Located[] {
  if (section === 'criteria')
    return block.type === 'list' ? block.items.map(({ text, line }) => ({ text: itemText(text), line })) : [];
  // Paths are read from the source, since Markdown would take `__init__` and `**` for emphasis.
  const lines = block.text
    .split('\n')
    .map((line, index) => ({ text: itemText(line), line: block.line + index }))
    .filter(({ text }) => text !== '' && !/^(?:```|~~~)/.test(text) && !isAttachments(text));
  const isBarePaths = block.type === 'paragraph' && !isLabel(block) && lines.every(({ text }) => !/[^,] /.test(text));
  return block.type === 'list' || block.type === 'code' || isBarePaths ? lines : [];
}

/** What GitHub writes for files that are dropped into an issue. They are no paths. */
function isAttachments(source: string): boolean {
  return source
    .split('\n')
    .every((line) => /https:\/\/\S{1,300}\/(?:user-attachments\/|files\/\d+\/|assets\/\d+\/)/.test(line));
}

function itemText(source: string): string {
  return source
    .replace(/^\s*(?:[-*+]|\d+[.)])(?:\s+|$)(?:\[[ xX]?\](?:\s+|$))?/, '')
    .replace(/\n[ \t]{1,4}/g, '\n')
    .trim();
}
