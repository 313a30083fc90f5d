import { SHIPPED_COMMITS } from '../../model/commit-rules.ts';
import { digestOf } from '../../model/digest.ts';
import { decisionFolders, isProposed, type RecordedDecision, titleOf } from '../../model/gated/decisions.ts';
import { latest } from '../../model/ledger.ts';
import type { Signal } from '../../model/next/signal.ts';
import type { Repository, StoryRecord } from '../../model/record.ts';
import { currentRound, latestCommit, openGate, statusOf } from '../../model/status.ts';
import { listed, oneLine } from '../../model/text.ts';
import { entries, git } from '../git/git.ts';
import { isAncestor } from '../git/repository.ts';
import { readLedger } from '../ledger/read.ts';
import { nextUp } from '../project/next-up.ts';
import type { Project } from '../project/project.ts';
import { stillProposed } from '../project/proposals.ts';
import { readStoryText } from '../project/stories.ts';
import { listNotices } from '../state/notices.ts';
import { listRecords } from '../state/records.ts';
import { pointerSignals } from './pointers.ts';
import { recall } from './state.ts';

const MOST_OF_A_KIND = 20;
const HALF_DONE_FOR_MS = 14 * 24 * 3600_000;

/** All that could call for work. It only reads, and calls no model. */
export async function gatherSignals(
  repository: Repository,
  project: Project,
  decisions: readonly RecordedDecision[],
): Promise<Signal[]> {
  const records = listRecords(repository.key);
  const begun = begunWork(records);
  const kinds = await Promise.all([
    redBase(repository, project, records),
    begun,
    pointerSignals(repository, begun),
    readyStories(repository),
    proposals(repository),
    news(repository, project, decisions),
  ]);
  return kinds.flat();
}

async function readyStories(repository: Repository): Promise<Signal[]> {
  const ready = (await nextUp(repository)).filter(({ status }) => status === 'ready').slice(0, MOST_OF_A_KIND);
  const { stories } = await readLedger(
    repository,
    ready.map(({ story }) => story),
  );
  return ready.map(({ story, title, priority, effort }) => ({
    id: `ready:${story}`,
    kind: 'ready',
    summary: `${oneLine(title)} (Ready${priority ? `, ${priority}` : ''}${effort ? `, effort ${effort}` : ''})`,
    story,
    version: latest(stories.get(story), 'ready')?.digest,
    anchors: [],
  }));
}

/** Epics, their stories and repairs go on by commands of their own. */
function begunWork(records: readonly StoryRecord[]): Signal[] {
  const signals = records.flatMap((record): Signal[] => {
    const { story, title, branch, ending, epic, partOf, repair } = record;
    const gate = openGate(record);
    const commit = latestCommit(record);
    if (epic || partOf || repair) return [];
    if (gate?.kind === 'stuck' && record.mode !== 'cloud' && !record.chain)
      return [
        {
          id: `stuck:${story}`,
          kind: 'stuck',
          summary: oneLine(`${title} (stuck: ${statusOf(record).reason})`, 400),
          story,
          version: gate.digest,
          anchors: [],
        },
      ];
    if (
      ending?.kind !== 'cancelled' ||
      !commit?.diffstat.files ||
      Date.now() - Date.parse(ending.at) > HALF_DONE_FOR_MS
    )
      return [];
    const summary = `${oneLine(title)} (cancelled, with work on ${branch})`;
    return [
      { id: `half-done:${story}`, kind: 'half-done', summary, story, from: branch, version: record.nonce, anchors: [] },
    ];
  });
  return signals.slice(0, 2 * MOST_OF_A_KIND);
}

async function proposals(repository: Repository): Promise<Signal[]> {
  const notices = listNotices(repository.key).filter((notice) => notice.kind === 'proposal');
  const open = await stillProposed(
    repository,
    notices.map(({ story }) => story),
  );
  return notices
    .filter(({ story }) => open.includes(story))
    .slice(-MOST_OF_A_KIND)
    .map(({ story, title, from }) => ({
      id: `proposal:${story}`,
      kind: 'proposal',
      summary: `${title} (proposed by ${from})`,
      story,
      version: digestOf(readStoryText(repository, story)),
      anchors: [],
    }));
}

/** From CI, from a trial of the checks, or from a story whose check failed there too. It runs none itself. */
async function redBase(
  repository: Repository,
  { base, baseCommit, github }: Project,
  records: readonly StoryRecord[],
): Promise<Signal[]> {
  const trial = recall(repository, 'trial');
  const inStories = records.flatMap((record) => {
    const { commit, checks = [] } = currentRound(record);
    return commit?.fork === baseCommit
      ? checks.flatMap(({ name, failsOnBase }) => (failsOnBase ? `check ${name}` : []))
      : [];
  });
  const inCi = async () => {
    if (!github) return [];
    const [{ gitHub }, { checksOn }] = await Promise.all([
      import('../github/client.ts'),
      import('../github/checks.ts'),
    ]);
    const checks = await checksOn(gitHub(github), baseCommit);
    return checks.flatMap(({ name, state }) => (state === 'failed' ? `CI's ${name}` : []));
  };
  const failed = [...new Set([...(trial?.commit === baseCommit ? trial.failed : inStories), ...(await inCi())])];
  if (failed.length === 0) return [];
  return [
    {
      id: 'red-base',
      kind: 'red-base',
      summary: oneLine(`These fail on ${base}: ${listed(failed)}`, 400),
      anchors: [{ type: 'base', commit: baseCommit }],
    },
  ];
}

/** What has changed on the base since last time, but for the stories that shipped, and the decisions that are new or undecided. */
async function news(
  repository: Repository,
  { base, baseCommit, config }: Project,
  decisions: readonly RecordedDecision[],
): Promise<Signal[]> {
  const place = { gitDir: repository.gitDir };
  const seen = recall(repository, 'seen');
  const isKnown = seen && seen !== baseCommit && (await isAncestor(place, seen, baseCommit).catch(() => false));
  const log = async (...args: string[]): Promise<string[]> =>
    isKnown
      ? git(place, [
          'log',
          '-z',
          '--no-merges',
          '--invert-grep',
          SHIPPED_COMMITS,
          `${seen}..${baseCommit}`,
          ...args,
        ]).then(entries)
      : [];
  const [subjects, touched] = await Promise.all([
    log('--format=%h %s'),
    log('--format=', '--name-only', '--', ...decisionFolders(config)),
  ]);
  const summary = `New on ${base} since last time:\n${subjects
    .slice(0, MOST_OF_A_KIND)
    .map((subject) => oneLine(subject))
    .join('\n')}`;
  return [
    ...(subjects.length > 0
      ? [{ id: 'changes', kind: 'changes', summary, anchors: [{ type: 'base', commit: baseCommit }] } satisfies Signal]
      : []),
    ...decisions
      .filter((decision) => isProposed(decision) || touched.includes(decision.path))
      .slice(-MOST_OF_A_KIND)
      .map(
        (decision): Signal => ({
          id: `decision:${decision.path}`,
          kind: 'decision',
          summary: `${titleOf(decision)} (a decision that is ${isProposed(decision) ? 'only proposed' : 'new or changed'})`,
          version: digestOf(decision.text),
          anchors: [],
        }),
      ),
  ];
}
