import * as z from 'zod';
import { type Parsed, parseReply } from './reply.ts';
import { clip, inert, inOrder, oneLine } from './text.ts';

const MOST_FINDINGS = 50;

const findingSchema = z.object({
  severity: z.enum(['P0', 'P1', 'P2', 'P3']),
  file: z.string().nullable().default(null),
  line: z.number().nullable().default(null),
  text: z.string(),
});

export const verdictSchema = z.object({
  verdict: z.enum(['merge', 'fix', 'rebuild']),
  criteria: z.array(z.object({ id: z.number(), met: z.boolean() })).default([]),
  findings: z.array(findingSchema).default([]),
});

/** In Forge, a finding says whose it is to answer. */
export const forgeVerdictSchema = verdictSchema.extend({
  findings: z.array(findingSchema.extend({ stage: z.enum(['tests', 'code']).nullable().default(null) })).default([]),
});

type Reply = z.output<typeof verdictSchema>;
export type Finding = Reply['findings'][number] & { stage?: 'tests' | 'code' | null };

export interface Verdict {
  verdict: Reply['verdict'];
  /** The numbers of the criteria that are not met, from 1. */
  unmet: number[];
  findings: Finding[];
}

export function parseVerdict(
  reply: string,
  criteriaCount: number,
  schema: z.ZodType<Reply> = verdictSchema,
): Parsed<Verdict> {
  const parsed = parseReply(reply, schema);
  if ('problem' in parsed) return parsed;

  const { verdict, criteria, findings } = parsed.value;
  const unmet = [...new Set(criteria.filter(({ met }) => !met).map(({ id }) => id))];
  const blocked = unmet.length > 0 || findings.some(({ severity }) => severity === 'P0' || severity === 'P1');
  const judged = new Set(criteria.map(({ id }) => id));
  const skipped = Array.from({ length: criteriaCount }, (_, index) => index + 1).filter((id) => !judged.has(id));
  if (verdict === 'merge' && !blocked && skipped.length > 0) {
    return { problem: `it says "merge" without judging criterion ${skipped.join(', ')}` };
  }
  if (verdict === 'fix' && unmet.length === 0 && findings.length === 0) {
    return { problem: 'it says "fix" and names nothing to fix' };
  }
  return {
    value: {
      verdict: verdict === 'merge' && blocked ? 'fix' : verdict,
      unmet: unmet.slice(0, criteriaCount),
      findings: findings
        .toSorted((a, b) => inOrder(a.severity, b.severity))
        .slice(0, MOST_FINDINGS)
        .map((each) => ({ ...each, file: each.file && oneLine(each.file), text: clip(inert(each.text), 2000) })),
    },
  };
}
