import type { Located } from './markdown.ts';
import type { StoryFile } from './story-markdown.ts';
import { oneLine, withoutComments } from './text.ts';

export interface Readiness {
  /** Each says what is wrong and what to add. Any one of them keeps the story a draft. */
  problems: string[];
  warnings: string[];
}

const EXAMPLE = 'such as: - `slug("Top 10")` returns `top-10`';

const wordSet = (text: string) => new Set(text.split(/\s+/));

const VAGUE = wordSet(`fast faster quick quicker quickly slow snappy speed performance performant efficient efficiently
  optimize optimise optimized optimised good great better best nice nicer nicely well fine ok okay clean cleaner cleanly
  tidy pretty beautiful modern elegant polish polished simple simpler easy easier easily intuitive friendly usable smooth
  smoothly seamless seamlessly robust reliable stable solid secure safe scalable maintainable readable responsive improve
  improved improvement enhance enhanced refactor refactored correct correctly proper properly appropriate appropriately
  right gracefully reasonable reasonably acceptable expected intended work works working fix fixed done quality bug bugs
  free high broken happy`);

const FILLER = wordSet(`a an the it its it's is are be been being was this that these those there should must shall will
  would can could make makes made more most much very really super enough less and or but to of for in on as at by with
  up all every everything thing things stuff just also too so no not than before need needs has have look looks feel
  feels get gets ensure sure we i user users code app overall please now`);

export function readiness({ story, criteria, file, doubts }: StoryFile): Readiness {
  const at = ({ line, text }: Located) => `${file}:${line}: "${oneLine(text, 60)}"`;
  if (criteria.length === 0) {
    const fix = `Add a list under "## Acceptance criteria", ${EXAMPLE}`;
    return { problems: [`${file} has no acceptance criteria. ${fix}`], warnings: [] };
  }

  const placeholders = criteria.filter(({ text }) => isPlaceholder(text));
  const problems = [
    ...placeholders.map((criterion) => `${at(criterion)} is a placeholder. Write the result you expect, ${EXAMPLE}`),
    ...[story.title, ...story.body.split('\n'), ...(story.files ?? [])]
      .filter((line) => /^[-*\s]*(?:TODO|TBD|TBC|\?{3,}|lorem ipsum.*|<[a-z]+(?: [a-z]+)+>)[.:]?$/i.test(line))
      .map((line) => `${file}: "${oneLine(line, 60)}" is a placeholder. Fill it in or remove it.`),
  ];
  const vague = criteria
    .filter((criterion) => !isPlaceholder(criterion.text) && isVague(criterion.text))
    .map((criterion) => `${at(criterion)} is too vague to judge. Add a number, or an input and its result, ${EXAMPLE}`);
  const onlyVague = vague.length + placeholders.length === criteria.length;
  return onlyVague
    ? { problems: [...problems, ...vague], warnings: [] }
    : { problems, warnings: [...doubts, ...vague] };
}

function isPlaceholder(criterion: string): boolean {
  const prose = withoutComments(criterion.replace(/`[^`]*`|"[^"]*"|“[^“”]*”/g, 'quoted')).trim();
  return [
    /^[^\p{L}\p{N}]*$/u,
    /^\W*(?:todo|tbd|tbc|fixme|xxx|n\/a|none|placeholder|criteri(?:on|a) ?\d*)\W*$/i,
    /^\W*(?:todo|fixme)\s*[:(–—-]/i,
    /^\W*(?:TODO|FIXME)\b|\b(?:TBD|TBC|XXX)\b|\b(?:TODO|FIXME)\W*$|\?{3}/,
    /lorem ipsum|\bto be (?:decided|determined|defined)\b|\bfill (?:this |me )?in\W*$/i,
    /^(?:<[^<>]*>|\[[^[\]]*\]|\{\{.*\}\})$|<[a-z]+(?: [a-z]+)+>/i,
  ].some((pattern) => pattern.test(prose));
}

/** Vague: it gives no number, quotation or name from the code, and next to nothing beside words of praise. */
function isVague(criterion: string): boolean {
  if (/[\d`"“]|\w[/._(]\w|\(\)/.test(criterion)) return false;
  const words = criterion.toLowerCase().match(/[\p{L}']+/gu) ?? [];
  const telling = words.filter((word) => !VAGUE.has(word) && !FILLER.has(word));
  return telling.length === 0 || (telling.length <= 2 && words.some((word) => VAGUE.has(word)));
}
