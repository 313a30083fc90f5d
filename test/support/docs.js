import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import MarkdownIt from 'markdown-it';
import { projectRoot } from './temporal.js';

const pagesIn = (folder) =>
  readdirSync(join(projectRoot, folder)).flatMap((name) => (name.endsWith('.md') ? join(folder, name) : []));

export const PAGES = ['.', 'docs'].flatMap(pagesIn);

const below = (token) => [token, ...(token.children ?? []).flatMap(below)];

/** Every token of a page's Markdown. */
export const tokensOf = (page) =>
  new MarkdownIt().parse(readFileSync(join(projectRoot, page), 'utf8'), {}).flatMap(below);

/** The lines of a page's shell blocks that run Handrail, without their comments. */
export const commandsIn = (page) =>
  tokensOf(page)
    .flatMap(({ info, content }) => (info === 'sh' ? content.split('\n') : []))
    .map((line) => line.replace(/ +# .*/, ''))
    .filter((line) => /(?:^| )handrail /.test(line));
