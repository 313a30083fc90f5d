import { readDecisions } from '../../activities/project/decisions.ts';
import { readInput } from '../../activities/project/text-file.ts';
import { readTerms } from '../../activities/state/records.ts';
import { HandrailError } from '../../model/errors.ts';
import { awaitedStage } from '../../model/gated/chain.ts';
import { pathForNew } from '../../model/gated/decisions.ts';
import { MAX_RECORD_CHARACTERS } from '../../model/gated/reading.ts';
import { baseRefOf, refOf, type StoryRecord } from '../../model/record.ts';
import { redact } from '../../model/secrets.ts';
import { currentRound } from '../../model/status.ts';
import type { Terms } from '../../model/terms.ts';
import { inert, listed } from '../../model/text.ts';
import { type Choice, requireGate } from '../decision.ts';

/** Adopting a record in place of those that the work contradicts: the tech lead's draft, or the text of a file. */
export async function superseding(record: StoryRecord, file?: string): Promise<Choice> {
  const { story, repository, chain } = record;
  requireGate(record);
  const reading = awaitedStage(currentRound(record))?.stage.reading;
  if (reading?.signal !== 'red')
    throw new HandrailError(
      'blocked',
      `The tech lead has found no conflict in ${story}.`,
      `Run: handrail status ${story}`,
    );
  const given = file === undefined ? reading.superseding : readInput('', file, 4 * MAX_RECORD_CHARACTERS);
  if (!given?.trim())
    throw new HandrailError(
      'input',
      file === undefined ? 'The tech lead drafted no record.' : `${file} is no file, or is empty.`,
      `Write the new decision in a file, then run: handrail approve ${story} --supersede FILE`,
    );
  const { config, secrets } = readTerms(refOf(record)) as Terms;
  const supersedes = [...new Set(reading.conflicts.map(({ decision }) => decision))];
  // What is written must be what a terminal shows.
  const body = redact(inert(given), secrets).trim();
  const unnamed = supersedes.filter((path) => !body.includes(path.replace(/.*\//, '')));
  const text = `${body}\n${unnamed.length > 0 ? `\nSupersedes: ${unnamed.join(', ')}\n` : ''}`;
  const { decisions } = await readDecisions({ gitDir: repository.gitDir }, baseRefOf(record), config);
  const path = pathForNew(
    text,
    supersedes,
    [...decisions, ...(chain?.decisions ?? [])].map((each) => each.path),
    new Date().toISOString().slice(0, 10),
  );
  return {
    decision: 'approve',
    question: `Record exactly this, in place of ${listed(supersedes)}?`,
    supersede: { path, text, supersedes },
    // Nobody has seen the draft yet.
    ...(file === undefined && { yes: false }),
  };
}
