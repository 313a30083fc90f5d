import { writeJson } from '../activities/state/files.ts';
import { homeKey } from '../activities/state/home.ts';
import { answerPath, readRecord } from '../activities/state/records.ts';
import type { Route } from '../model/cloud.ts';
import { gitEnvironment } from '../model/environment.ts';
import { EXIT, HandrailError } from '../model/errors.ts';
import { codeFor } from '../model/gate.ts';
import { type Answer, type Decision, type Gate, isAway, refOf, type StoryRecord } from '../model/record.ts';
import { redact } from '../model/secrets.ts';
import { isAtRest, latestCommit, nextCommand, openGate, statusOf } from '../model/status.ts';
import { shortCommit } from '../model/text.ts';
import { askWorker } from '../workers/request-client.ts';
import { follow, storyResult } from './follow.ts';
import { lastWords } from './gates/last-words.ts';
import { type Result, say, show } from './output.ts';
import { confirm, personsName } from './people.ts';
import { renewedToken } from './renewed-token.ts';
import { report } from './views/report.ts';

const MAX_NOTE_CHARACTERS = 20_000;

export interface DecisionFlags {
  yes?: boolean;
  detach?: boolean;
}

export interface Choice extends DecisionFlags, Pick<Answer, 'note' | 'mine' | 'terms' | 'supersede'> {
  /** The report is on the screen already. */
  isShown?: boolean;
  decision: Decision;
  question: string;
  /** For a story on another home, which works out the terms. */
  route?: Route;
  /** A teammate who decided it elsewhere. */
  by?: string;
}

export function requireGate(record: StoryRecord): Gate {
  const gate = openGate(record);
  if (gate) return gate;
  if (record.hold?.kind === 'home-gone') throw new HandrailError('blocked', record.hold.reason, '');
  const next = record.hold
    ? nextCommand(record)
    : `handrail ${record.ending?.kind === 'shipped' || record.repair ? 'status' : 'build'} ${record.story}`;
  const message = `${record.story} is ${statusOf(record).status}, and waits at no gate.`;
  throw new HandrailError('blocked', message, `Run: ${next}`);
}

export async function showAndAsk(
  record: StoryRecord,
  { question, yes, note, mine, terms, supersede, isShown }: Omit<Choice, 'decision'>,
) {
  if (note && note.length > MAX_NOTE_CHARACTERS) {
    const message = `The note has ${note.length} characters, and the limit is ${MAX_NOTE_CHARACTERS}.`;
    throw new HandrailError(
      'input',
      message,
      "Put the long part in a file in the story's worktree, and name it in the note.",
    );
  }
  if (!isShown) show(`${report(record)}\n`);
  if (supersede) say(`The new record, ${supersede.path}:\n\n${supersede.text}`);
  for (const notice of await lastWords(record, { mine, terms })) say(`${notice}\n`);
  if (!yes && !(await confirm(question))) {
    throw new HandrailError(
      'blocked',
      'Nothing was decided.',
      `${record.story} still waits: handrail status ${record.story}`,
    );
  }
}

export async function answerFor(
  record: StoryRecord,
  { note = '', mine, terms, supersede, by }: Omit<Choice, 'decision' | 'question'>,
): Promise<Answer> {
  return {
    by: by ?? (await personsName(record.repository.root)),
    githubToken: terms ? undefined : await renewedToken(record),
    gitEnv: gitEnvironment(process.env),
    note: redact(note.trim(), terms?.secrets) || undefined,
    mine,
    terms,
    supersede,
  };
}

/** Shows what is being decided, asks, and returns the signal. Its code fits only the gate that was shown. */
export async function signDecision(record: StoryRecord, choice: Choice) {
  await showAndAsk(record, choice);
  return sign(record, choice);
}

export async function sendDecision(record: StoryRecord, choice: Choice): Promise<void> {
  if (isAway(record)) await (await import('./team/decide.ts')).decideAway(record, choice);
  else await askWorker('decide', { ref: refOf(record), ...(await sign(record, choice)) }, say);
}

async function sign(record: StoryRecord, choice: Choice) {
  const { decision } = choice;
  const answer = await answerFor(record, choice);
  const now = readRecord(record.repository.key, record.story);
  if (now?.gates.length !== record.gates.length || openGate(now)?.digest !== openGate(record)?.digest)
    throw overtaken(record);
  writeJson(answerPath(refOf(record), record.gates.length, decision), answer);
  return { decision, code: codeFor(homeKey(), record, decision) };
}

/** Answers the story's gate, and follows it until it rests again. */
export async function decide(record: StoryRecord, choice: Choice): Promise<Result> {
  await showAndAsk(record, choice);
  await sendDecision(record, choice);
  const gateIn = (now: StoryRecord) => now.gates[record.gates.length - 1];
  const until = (now: StoryRecord) =>
    Boolean(now.ending) ||
    now.nonce !== record.nonce ||
    Boolean(gateIn(now)?.overtaken) ||
    (Boolean(gateIn(now)?.decided) && (choice.detach || isAtRest(now)));
  const [after = record] = await follow([record], { until });
  if (after.hold?.kind === 'home-gone') return storyResult(after);
  if (gateIn(after)?.decided?.decision !== choice.decision) throw overtaken(record);

  const result = storyResult(after);
  if (choice.decision !== 'approve' || gateIn(after)?.kind !== 'ship' || !isAtRest(after)) return result;
  // The report was shown just above.
  if (after.ending?.kind === 'shipped') {
    const isHere = after.chat && !after.home && (await (await import('./chat/at-gates.ts')).tidyAfterShipping(after));
    return {
      ...result,
      text: (result.text.split('\n').at(-1) ?? '').replace(/ To have it here.*/, (hint) => (isHere ? '' : hint)),
    };
  }
  return { ...result, exit: result.exit || EXIT.blocked };
}

export function overtaken({ story }: { story: string }): HandrailError {
  return new HandrailError(
    'blocked',
    `${story} moved on before your answer reached it.`,
    `Run: handrail status ${story}`,
  );
}

export function shipQuestion(record: StoryRecord): string {
  const where = record.github?.pr ? ` on GitHub (#${record.github.pr.number})` : '';
  return `Squash ${shortCommit(latestCommit(record)?.head ?? '')} onto ${record.base}${where}?`;
}
