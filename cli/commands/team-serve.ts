// What the worker runs for a teammate. Its input is sealed, so that only a holder of the team's key can use it.
import { patchOf } from '../../activities/git/diff.ts';
import { appendToLedger } from '../../activities/ledger/write.ts';
import { configOrDefaults } from '../../activities/project/config.ts';
import { readRecord } from '../../activities/state/records.ts';
import { cloneHere } from '../../activities/team/clone.ts';
import { requireMembership } from '../../activities/team/state.ts';
import { HandrailError } from '../../model/errors.ts';
import { DIFF_LIMIT } from '../../model/prompts/review.ts';
import { refOf, type StoryRecord } from '../../model/record.ts';
import { openGate } from '../../model/status.ts';
import { ERRAND, type Errands, type Input, type Output, type Shared } from '../../model/team/requests.ts';
import { unseal } from '../../model/team/seal.ts';
import { askWorker } from '../../workers/request-client.ts';
import { overtaken, sendDecision } from '../decision.ts';
import { approval, rejection, retrial } from '../gates/choices.ts';
import { endWait } from '../go-on.ts';
import { readStdin } from '../guard/scope.ts';
import { type Result, say } from '../output.ts';
import { renewedToken } from '../renewed-token.ts';
import { lastLogs } from '../run-logs.ts';
import { shareWithRemote } from '../share-ledger.ts';
import { buildSent, makeReady, offerFor } from '../team/take-stories.ts';

const errands: { [Name in keyof Errands]: (input: Input<Name>) => Promise<Output<Name>> } = {
  offer: async (input) => offerFor(await cloneForStories(input), input),

  async build({ stories, ledger, route, pipeline, ...shared }) {
    const repository = await cloneForStories(shared);
    await Promise.all(ledger.map(([story, entries]) => appendToLedger(repository, story, entries)));
    return buildSent(repository, stories, { route, pipeline });
  },

  async decide({ decision, gate, by, note = '', route, story, ...about }) {
    const record = recordOf(about);
    const shown = record.gates[gate.number - 1];
    // It is being asked again, after a crash.
    const { decided } = shown ?? {};
    if (decided?.decision === decision && decided.by === by && (decided.note ?? '') === note) return;
    if (shown !== openGate(record) || shown?.digest !== gate.digest) throw overtaken(record);
    if (story) await makeReady(record.repository, [story]);
    const choose = {
      approve: () => approval(record),
      reject: () => rejection(record, note),
      retry: () => retrial(record, { note, route }),
    };
    await sendDecision(record, { ...(await choose[decision]()), by });
  },

  async goOn({ by, note, route, story, hold, ...about }) {
    const record = recordOf(about);
    if (record.hold?.kind !== hold.kind || record.hold.since !== hold.since) throw overtaken(record);
    if (story) await makeReady(record.repository, [story]);
    await endWait(record, { ...(await retrial(record, { note, route })), by });
  },

  async cancel(about) {
    const record = recordOf(about);
    await askWorker('cancel', { ref: refOf(record), token: await renewedToken(record) }, say);
  },

  logs: async (about) => lastLogs(recordOf(about)),

  async diff({ head, ...about }) {
    const record = recordOf(about);
    const commit = record.rounds.find((round) => round.commit?.head === head)?.commit;
    if (!commit) throw overtaken(record);
    return patchOf({ gitDir: record.repository.gitDir }, commit, DIFF_LIMIT);
  },

  async sync(shared) {
    await shareWithRemote(await clone(shared));
  },
};

export default async function teamServe(): Promise<Result> {
  const errand = unseal<{ name: keyof Errands; input: never }>(requireMembership().key, ERRAND, readStdin());
  if (!errand) throw new HandrailError('input', 'Only the worker runs this command.', 'Run: handrail team --help');
  return { json: (await errands[errand.name](errand.input)) ?? null, text: '' };
}

function clone({ address }: Shared) {
  const { github, base } = configOrDefaults({ key: '', root: process.cwd(), gitDir: '' });
  return cloneHere(address, github.remote, base);
}

function cloneForStories(shared: Shared) {
  if (requireMembership().takesStories) return clone(shared);
  throw new HandrailError('blocked', 'It takes no stories.', 'To change that, run there: handrail team join --stories');
}

function recordOf({ ref, nonce }: Input<'cancel'>): StoryRecord {
  const record = readRecord(ref.repository, ref.story);
  if (record?.nonce === nonce) return record;
  throw overtaken(ref);
}
