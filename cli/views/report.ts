import { describeRoute, describeTask, flagsFor, latestTask, routeOf } from '../../model/cloud.ts';
import { commitSubject } from '../../model/commit-rules.ts';
import type { Hold } from '../../model/hold.ts';
import { describeFinding } from '../../model/prompts/review.ts';
import type { StoryRecord } from '../../model/record.ts';
import type { Diffstat, Round } from '../../model/round.ts';
import { approvalMeans, isOnlyUnjudged } from '../../model/rules.ts';
import { describeCost } from '../../model/spend.ts';
import { currentRound, latestCommit, nextCommand, openGate, spendOf, statusOf } from '../../model/status.ts';
import { counted, inert, listed, oneLine, shortCommit } from '../../model/text.ts';
import { indented, paint, table } from '../output.ts';
import { chainSections, chainSteps } from './chain.ts';
import { afterCancel, pipelineSections, pipelineSteps } from './pipelines.ts';
import { paintStatus } from './story-table.ts';

const FILES_SHOWN = 30;
const PURPOSES: Partial<Record<Hold['kind'], string>> = {
  budget: 'after raising the limit in the config',
  'home-gone': 'move it to another home, from its last pushed commit',
  'rate-limit': 'follow it again, after the wait',
};

/** All that a person needs in order to decide about a story. */
export function report(record: StoryRecord): string {
  const { status, reason, notes } = statusOf(record);
  const commit = latestCommit(record);
  const round = currentRound(record);
  // After a person's own edits, the builder's claim is about other work.
  const claim = record.rounds.findLast(({ built, opening }) => built || opening === 'mine')?.built?.claim;
  return [
    `${paint('bold', record.story)}: ${record.repair?.result?.outcome ?? paintStatus(status)}\n${indented(inert(record.title))}`,
    reason && paint('yellow', inert(reason)),
    table(facts(record, round)),
    ...[...pipelineSections(record), ...chainSections(record)].map(([title, text]) => section(title, inert(text))),
    openGate(record) && round.setback?.output && section('From its output', inert(round.setback.output)),
    commit?.diffstat.files && section('Changes', diffstat(commit.diffstat)),
    openGate(record) &&
      round.ci?.urls?.length &&
      section('On GitHub', round.ci.urls.map((url) => oneLine(url, 300)).join('\n')),
    round.review?.findings.length && section('Findings', inert(round.review.findings.map(describeFinding).join('\n'))),
    notes.length && section('Worth knowing', inert(notes.join('\n'))),
    claim &&
      section('What the builder says it proved (its claim, which decides nothing)', inert(claim).replace(/^/gm, '> ')),
  ]
    .filter(Boolean)
    .join('\n\n');
}

/** The commands that make sense now. */
export function nextSteps(record: StoryRecord): string {
  const { story, branch, base } = record;
  const gate = openGate(record);
  const own = record.hold?.kind === 'home-gone' ? undefined : (chainSteps(record) ?? pipelineSteps(record));
  if (own) return own.length > 0 ? section('Next', inert(table(own))) : '';
  if (record.ending?.kind === 'shipped' && record.partOf)
    return `It has joined its epic's branch, ${base}, which ships as a whole. To follow the epic: handrail epic ${record.partOf.epic}`;
  if (record.ending?.kind === 'shipped')
    return `Shipped to ${base} as ${shortCommit(record.squash ?? '')}.${record.github ? ' To have it here: git pull' : ''}`;
  if (record.ending) return afterCancel(record);
  if (record.hold?.kind === 'chat')
    return section(
      'Next',
      table([
        ['handrail story brief', 'in that checkout: what there is to do'],
        [nextCommand(record), 'go on'],
      ]),
    );
  if (record.hold) {
    const steps = [[nextCommand(record), PURPOSES[record.hold.kind] ?? 'go on now']];
    if (record.hold.kind === 'usage-limit') steps.push(toAnother(record));
    if (record.due === 'ship')
      steps.push([`handrail cancel ${story}`, 'otherwise it merges when the wait ends, as you approved']);
    return section('Next', table(steps));
  }
  const { setback, ci } = currentRound(record);
  if (gate && setback?.cause === 'ci-unsettled') {
    const waive = ci?.isWaivable ? [[`handrail approve ${story}`, 'go on without that result']] : [];
    return section(
      'Next',
      table([
        [`${record.github?.pr?.url}/checks`, 'a new result there moves it on'],
        ...waive,
        [`handrail retry ${story}`, `merge in ${base}, and judge it afresh`],
        [`handrail retry ${story} --note "…"`, 'send it to the builder'],
      ]),
    );
  }
  const steps = !gate
    ? [[`handrail logs ${story} -f`, 'watch it work']]
    : gate.kind === 'ship'
      ? [
          [
            record.home
              ? `${record.github?.pr?.url}/files`
              : `git diff ${record.github ? `${record.github.remote}/` : ''}${base}...${branch}`,
            'read the change',
          ],
          [`handrail ship ${story}`, `squash it onto ${base}`],
          [`handrail reject ${story} --note "…"`, 'send it back'],
        ]
      : [
          [`handrail logs ${story}`, 'see what happened'],
          ...(isOnlyUnjudged(currentRound(record))
            ? [[`handrail retry ${story}`, 'judge the same work again; with --note "…", it goes to the builder']]
            : [[`handrail retry ${story} [--note "…"]`, 'let the builder go on']]),
          ...(approvalMeans(gate, currentRound(record)) === 'overrule'
            ? [[`handrail approve ${story}`, "go to the ship gate without the reviewer's consent"]]
            : []),
          ...(record.mode === 'cloud' ? [toAnother(record)] : []),
          ...(record.mode === 'chat' || record.home
            ? []
            : [[`handrail retry ${story} --mine`, 'after your own edits in the worktree']]),
          [`handrail cancel ${story}`, 'stop, and keep the branch'],
        ];
  return section('Next', table(steps));
}

const toAnother = (record: StoryRecord) => [
  `handrail retry ${record.story} ${flagsFor({ ...routeOf(record), agent: 'auto' })}`,
  'move it to another agent, or name one',
];

function section(title: string, body: string): string {
  return `${paint('bold', title)}\n${indented(body)}`;
}

function facts(record: StoryRecord, { checks, ci, review }: Round): string[][] {
  const { head, cycles, tokens, gate } = statusOf(record);
  const task = latestTask(record);
  const tokenCount = tokens && `${tokens.input + tokens.cachedInput} tokens in, ${tokens.output} out`;
  const unmet = review?.unmet.length ? `; criteria not met: ${review.unmet.join(', ')}` : '';
  const rows = {
    Now:
      !gate &&
      !record.hold &&
      !record.ending &&
      oneLine([record.now.stage, record.now.action].filter(Boolean).join(': ')),
    Home: record.home?.name,
    Branch:
      record.branch &&
      (head || !record.repair) &&
      `${record.branch}${head ? ` at ${shortCommit(head)}` : ''}, for ${record.base}`,
    'Cloud task': task && oneLine(describeTask(task), 300),
    'Pull request': record.github?.pr?.url,
    Worktree: record.mode !== 'chat' && record.worktree,
    Builder: record.repair
      ? record.builder
      : `${record.forge ? 'Forge' : describeRoute(routeOf(record))}, ${cycles} of ${counted(record.maxCycles, 'follow-up')} spent`,
    Checks: checks
      ?.map(({ name, outcome, failsOnBase }) => `${name} ${outcome}${failsOnBase ? ' (on the base too)' : ''}`)
      .join(', '),
    CI: ci && oneLine(`${ci.state}${ci.names.length > 0 ? `: ${listed(ci.names)}` : ''}`),
    Review: review ? `${review.reviewer} says ${review.verdict}${unmet}` : gate?.kind === 'ship' && 'none',
    'Ships as': gate?.kind === 'ship' && commitSubject(record) !== record.title && oneLine(commitSubject(record)),
    Cost: [describeCost(spendOf(record)) || 'unknown', tokenCount].filter(Boolean).join('; '),
  };
  return Object.entries(rows).flatMap(([name, value]) => (value ? [[name, value]] : []));
}

function diffstat({ changes, files, added, removed }: Diffstat): string {
  const rows = changes
    .slice(0, FILES_SHOWN)
    .map((change) => [oneLine(change.path), change.added === null ? 'binary' : `+${change.added} -${change.removed}`]);
  const rest = files > rows.length ? `\n… and ${files - rows.length} more` : '';
  return `${table(rows)}${rest}\n${counted(files, 'file')}, +${added} -${removed}`;
}
