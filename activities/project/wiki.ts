import { join } from 'node:path';
import { HandrailError } from '../../model/errors.ts';
import type { Repository } from '../../model/record.ts';
import { redact } from '../../model/secrets.ts';
import { type Story, slugOf } from '../../model/story.ts';
import { oneLine, plainLines } from '../../model/text.ts';
import {
  lessonsText,
  MAX_LESSON_CHARACTERS,
  matchingPages,
  type Subject,
  WIKI_FOLDER,
  type WikiPage,
} from '../../model/wiki.ts';
import { namesIn } from '../state/files.ts';
import { withLock } from '../state/lock.ts';
import { readInput } from './text-file.ts';
import { writeChanges } from './write-files.ts';

const MAX_PAGE_BYTES = 64 * 1024;
/** "Paths:" or a heading, with the rest of its line and the list below it. */
const PATHS =
  /^(?:#+ *|\*\*)?paths?(?:\*\*)?(?: ?:(?:\*\*(?= |$))? *(\S.*)$| ?:?(?:\*\*)?\n+((?:[-*+] +\S+(?:\n|$))+))/gim;

const pagePath = (topic: string) => `${WIKI_FOLDER}/${topic}.md`;

/** A page is Markdown. Its lines that start with "Paths:" say which files it is about. */
function pageFrom(topic: string, saved: string): WikiPage {
  const text = plainLines(saved);
  const paths = [...text.matchAll(PATHS)].flatMap(
    ([, line, list = '']) =>
      (line ?? list.replace(/^[-*+] +/gm, '')).replaceAll('\\', '/').match(/`[^`]+`|(?:\{[^}]{0,200}\}|[^\s,;`])+/g) ??
      [],
  );
  return {
    topic,
    paths: paths.map((path) => path.replace(/^`?(?:\.\/)?|\/?[`.]?$/g, '')).filter((path) => path && path !== 'and'),
    text: redact(
      text
        .replace(PATHS, '')
        .replace(/^# .*/, '')
        .replace(/\n{3,}/g, '\n\n')
        .trim(),
    ),
  };
}

const topicsIn = (root: string) =>
  namesIn(join(root, WIKI_FOLDER))
    .flatMap((name) => /^([^.].*)\.md$/.exec(name)?.[1] ?? [])
    .sort();

/** A page that cannot be read is passed over, since lessons only advise. */
export function readWiki({ root }: Pick<Repository, 'root'>, warn: (problem: string) => void): WikiPage[] {
  return topicsIn(root).flatMap((topic) => {
    try {
      const page = pageFrom(topic, readInput(root, pagePath(topic), MAX_PAGE_BYTES) ?? '');
      return page.text ? page : [];
    } catch (error) {
      if (!(error instanceof HandrailError)) throw error;
      warn(`${error.message} That page is left out.`);
      return [];
    }
  });
}

export function subjectOf({ title, body, criteria, files }: Story): Subject {
  return { words: [title, body, ...criteria].join('\n'), paths: files ?? [] };
}

export function lessonsFor(pages: readonly WikiPage[], story: Story): string {
  return pages.length > 0 ? lessonsText(matchingPages(pages, subjectOf(story))) : '';
}

/** Adds a lesson to its topic's page, unless it is there. The rest of the page stays as it is. */
export async function captureLesson(repository: Repository, name: string, given: string, paths: readonly string[]) {
  const lesson = redact(oneLine(given, MAX_LESSON_CHARACTERS + 1));
  if (!name.trim() || !lesson || lesson.length > MAX_LESSON_CHARACTERS)
    throw new HandrailError(
      'input',
      `A lesson needs a topic, and from 1 to ${MAX_LESSON_CHARACTERS} characters.`,
      'Run: handrail wiki capture slugs "Digits are kept" --path src/slug.js',
    );
  const topic = topicsIn(repository.root).find((each) => slugOf(each) === slugOf(name)) ?? slugOf(name);
  const path = pagePath(topic);
  return withLock(`wiki-${repository.key}`, async () => {
    const before = readInput(repository.root, path, MAX_PAGE_BYTES);
    const page = pageFrom(topic, before ?? '');
    const fresh = paths
      .map((each) => oneLine(each).replace(/^\.\/|\/$/g, ''))
      .filter((each) => each && !page.paths.includes(each));
    const lines = [
      ...(page.text.split('\n').includes(`- ${lesson}`) ? [] : [`- ${lesson}`]),
      ...(fresh.length > 0
        ? ['', `Paths: ${fresh.map((each) => (/\s/.test(each) ? `\`${each}\`` : each)).join(', ')}`, '']
        : []),
    ];
    const eol = before?.includes('\r\n') ? '\r\n' : '\n';
    const start = before ?? `# ${oneLine(name, 80)}\n\n`;
    const after = `${start}${start.endsWith('\n') ? '' : eol}${lines.map((line) => line + eol).join('')}`;
    if (Buffer.byteLength(after) > MAX_PAGE_BYTES)
      throw new HandrailError(
        'input',
        `${path} is full, at ${MAX_PAGE_BYTES / 1024} KiB.`,
        'Take old lessons out, or use a narrower topic.',
      );
    if (lines.length > 0) writeChanges(repository, [{ path, before, after }]);
    return { topic, path, isNew: lines.length > 0 };
  });
}
