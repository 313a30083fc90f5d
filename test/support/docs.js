import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { projectRoot } from './temporal.js';

const pagesIn = (folder) =>
  readdirSync(join(projectRoot, folder)).flatMap((name) => (name.endsWith('.md') ? join(folder, name) : []));

export const PAGES = ['.', 'docs'].flatMap(pagesIn);

const below = (node) => [node, ...(node.children ?? []).flatMap(below)];

/** Every node of a page's Markdown. */
export const nodesOf = (page) => below(fromMarkdown(readFileSync(join(projectRoot, page), 'utf8')));

/** The lines of a page's shell blocks that run Handrail, without their comments. */
export const commandsIn = (page) =>
  nodesOf(page)
    .flatMap(({ lang, value }) => (lang === 'sh' ? value.split('\n') : []))
    .map((line) => line.replace(/ +# .*/, ''))
    .filter((line) => /(?:^| )handrail /.test(line));
