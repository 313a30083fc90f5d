// Who hears of it when finished work comes back.
import { reviewFeedback } from '../prompts/review.ts';
import type { Round } from '../round.ts';
import type { Story } from '../story.ts';
import type { Item } from './state.ts';

interface Return {
  round: Round;
  before?: Round;
  story: Story;
  hasNote: boolean;
  isTest(path: string): boolean;
}

const SEE_NOTE = 'A person has sent the work back: see the last of the notes above.';

/** A reviewer's finding goes to the author of what it is about. A person's words go to both, since they may change what is right. */
export function feedbackFor({ round, before, story, hasNote, isTest }: Return): Item['feedback'] {
  const review = round.feedback && before?.review?.verdict !== 'merge' ? before?.review : undefined;
  const findings = review?.findings ?? [];
  const forTests = findings.filter(({ stage, file }) => (stage ? stage === 'tests' : file !== null && isTest(file)));
  const forCode = findings.filter((finding) => !forTests.includes(finding));
  const quoted = (own: typeof findings) =>
    review && own.length > 0 && reviewFeedback({ ...review, findings: own }, story);
  const isPersons = hasNote || round.opening === 'changes-requested';
  const conflicts = round.conflicts ?? [];

  const tests = [
    isPersons && `${SEE_NOTE} Change the tests only if that calls for it.`,
    quoted(forTests),
    conflicts.some(isTest) && round.merged,
  ];
  const code = [
    isPersons && SEE_NOTE,
    findings.length > 0 ? quoted(forCode) : round.feedback,
    !conflicts.every(isTest) && round.merged,
  ];
  const joined = (parts: unknown[]) => parts.filter(Boolean).join('\n\n') || undefined;
  return { tests: joined(tests), code: joined(code) };
}

export function firstStageFor({ tests, code }: Item['feedback']): Item['at'] {
  if (tests) return 'writeTests';
  return code ? 'implement' : 'proveGreen';
}
