import { findNodeAtLocation, type JSONPath, parseTree } from 'jsonc-parser';
import * as z from 'zod';
import { isDependencyField } from '../dependencies.ts';
import { HandrailError } from '../errors.ts';
import { parseJsonc } from '../jsonc.ts';
import { lineAt, plainLines } from '../text.ts';
import { type Proposed, proposedSchema } from './proposal.ts';

const FORM =
  'It must hold: [{"title": "…", "acceptance_criteria": ["…"], "labels": [], "depends_on": ["another title"]}]';

/** People also write one text for a list, with an item a line, and null for an empty one. */
const list = z.preprocess(
  (value) =>
    typeof value === 'string'
      ? value
          .split('\n')
          .map((line) => line.replace(/^\s*[-*] (?:\[.\] )?/, '').trim())
          .filter(Boolean)
      : (value ?? []),
  z.array(z.string()),
);

function usualKey(key: string): string {
  if (isDependencyField(key)) return 'depends_on';
  if (/^(?:acceptance[-_ ]?)?criteria$/.test(key)) return 'acceptance_criteria';
  return key === 'body' ? 'description' : key;
}

/** A key that is spelled another way must not be dropped, least of all a dependency. */
function withUsualKeys(story: unknown): unknown {
  if (!story || typeof story !== 'object') return story;
  return Object.fromEntries(
    Object.entries(story).map(([key, value]) => [usualKey(key.toLowerCase()), value ?? undefined]),
  );
}

const fileSchema = z.array(
  z.preprocess(withUsualKeys, proposedSchema.extend({ acceptance_criteria: list, labels: list, depends_on: list })),
);

export function parseProposal(saved: string, file: string): Proposed[] {
  // A chat's answer is often saved with the fence around it.
  const text = plainLines(saved).replace(/^```\w*$/gm, '');
  const parsed = parseJsonc(text, file);
  if ('problem' in parsed) throw new HandrailError('input', `${parsed.problem}.`, FORM);
  // The lead's own reply has its list under "stories".
  const { stories } = Object(parsed.value);
  const { data, error } = fileSchema.safeParse(stories ?? parsed.value);
  if (data) return data;

  const [index, field] = (error.issues[0]?.path ?? []) as JSONPath;
  if (typeof index !== 'number') throw new HandrailError('input', `${file}:1: this is not a list of stories.`, FORM);
  const root = parseTree(text);
  const story = root && findNodeAtLocation(root, stories ? ['stories', index] : [index]);
  const { offset = 0 } = (story && field && findNodeAtLocation(story, [field])) || story || {};
  const place = `${file}:${lineAt(text, offset)}: story ${index + 1}${field ? `, ${field}` : ''}`;
  throw new HandrailError('input', `${place}: ${error.issues[0]?.message}.`, FORM);
}
