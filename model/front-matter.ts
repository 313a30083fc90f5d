import { isDependencyField } from './dependencies.ts';
import { HandrailError } from './errors.ts';
import { withLabels } from './labels.ts';
import { isStoryId, PRIORITIES, type Story, storyIdFrom } from './story.ts';
import { lineAt, oneLine } from './text.ts';

type Split = Pick<Story, 'priority' | 'effort' | 'isComplex' | 'dependsOn' | 'epic'> & { markdown: string };

const FIELDS = ['priority', 'effort', 'complexity', 'depends_on', 'epic', 'labels'] as const;
type Field = (typeof FIELDS)[number];

const MOST_CHARACTERS = 16_000;

const refusal = (file: string, line: number, problem: string, fix: string) =>
  new HandrailError('input', `${file}:${line}: ${problem}`, fix);

/** Reads a story's front matter and blanks it, so that the Markdown keeps its line numbers. */
export async function splitFrontMatter(text: string, file: string): Promise<Split> {
  const [whole, before = '', yaml = ''] = /^(\n*)---(\n.*?)??\n(?:---|\.\.\.)(?=\n|$)/s.exec(text) ?? [];
  if (!whole) return { markdown: text, priority: null, effort: null };

  const fields = await fieldsIn(before + yaml, file);
  const list = (name: Field) => fields.get(name)?.items ?? [];
  const word = (name: Field) => oneLine(list(name).join(), 20).toUpperCase() || null;
  const refuse = (name: Field, problem: string, fix: string) =>
    refusal(file, fields.get(name)?.line ?? 1, problem, fix);
  const ids = (name: Field) =>
    list(name).map((item) => {
      if (isStoryId(storyIdFrom(item))) return storyIdFrom(item);
      throw refuse(
        name,
        `"${oneLine(item, 80)}" is not a story's id.`,
        "Use the name of the story's file, without .md",
      );
    });

  const typed = word('priority');
  const priority = PRIORITIES.find((known) => known === typed || known === `P${typed}`) ?? null;
  if (typed && !priority)
    throw refuse(
      'priority',
      `the priority "${oneLine(list('priority').join(', '), 80)}" is unknown.`,
      `Use one of ${PRIORITIES.join(', ')}.`,
    );
  const [dependsOn, [epic, otherEpic]] = [[...new Set(ids('depends_on'))], ids('epic')];
  if (otherEpic) throw refuse('epic', 'a story is part of one epic at most.', `Keep ${epic} or ${otherEpic}.`);
  // Absent unless set, so that they are no part of other stories' digests.
  const facts = {
    priority,
    effort: word('effort'),
    ...(word('complexity') === 'COMPLEX' && { isComplex: true as const }),
    ...(dependsOn.length > 0 && { dependsOn }),
    ...(epic && { epic }),
  };
  return { markdown: whole.replace(/[^\n]/g, '') + text.slice(whole.length), ...withLabels(facts, list('labels')) };
}

/** Each field that Handrail knows, as a list of the words that were typed. */
async function fieldsIn(typed: string, file: string) {
  // YAML would take the issue in "depends_on: #12" for a comment.
  const yaml = typed.replace(/(?<=(?:[:,[-]|#\d{1,10}) ?)#(?=\d+(?:[,\]]|$| +#))/gm, '');
  const refuse = (offset: number, problem: string, fix: string) => refusal(file, lineAt(yaml, offset), problem, fix);
  // The parser's time is quadratic in the number of fields.
  if (yaml.length > MOST_CHARACTERS)
    throw refuse(0, `the front matter is over ${MOST_CHARACTERS} characters.`, 'Move its long parts into the text.');

  const { parseDocument, isMap, isNode, isScalar, isSeq } = (await import('yaml')).default;
  // Without numbers, so that the id 1.10 is not 1.1.
  const { errors, contents } = parseDocument(yaml, { schema: 'failsafe', customTags: ['null'], prettyErrors: false });
  if (errors[0] || (contents && !isMap(contents)))
    throw refuse(
      errors[0]?.pos[0] ?? contents?.range[0] ?? 0,
      `the front matter is not valid YAML${errors[0] ? ` (${oneLine(errors[0].message)})` : ''}.`,
      'Write one "name: value" a line between the two --- lines, with a space after the colon.',
    );

  const fields = new Map<Field, { items: string[]; line: number }>();
  for (const { key, value } of contents?.items ?? []) {
    const written = isScalar(key) ? String(key.value).toLowerCase() : '';
    const name = isDependencyField(written) ? 'depends_on' : FIELDS.find((field) => field === written);
    if (!name) continue;
    const [start] = key.range;
    if (fields.has(name)) throw refuse(start, `${name} is given twice.`, 'Keep one of them.');
    const items = (isSeq(value) ? value.items : [value]).filter(isNode).flatMap((item) => {
      if (isScalar(item)) return wordsIn(String(item.value ?? ''));
      throw refuse(start, `${name} must be a word, or a list of words.`, 'If it is one, put it in "quotes".');
    });
    fields.set(name, { items, line: lineAt(yaml, start) });
  }
  return fields;
}

const wordsIn = (value: string) =>
  value
    .split(',')
    .map((item) => item.trim().replace(/^[“‘„]|[”’“]$/g, ''))
    .filter(Boolean);
