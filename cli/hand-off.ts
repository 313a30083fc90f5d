import { type Branches, listBranches } from '../activities/git/repository.ts';
import { requireIdentity, requireLfsIfUsed } from '../activities/git/requirements.ts';
import { readLedger } from '../activities/ledger/read.ts';
import { requireNotHalted } from '../activities/limits/halt.ts';
import { originOf } from '../activities/next/state.ts';
import { loadConfig } from '../activities/project/config.ts';
import { requireDependencies } from '../activities/project/dependencies.ts';
import { onLocalBranch, type Plan, planBuild, type Start } from '../activities/project/plan.ts';
import { loadProject } from '../activities/project/project.ts';
import { withCrew } from '../activities/project/terms.ts';
import { readRecord } from '../activities/state/records.ts';
import type { Agent } from '../model/agent.ts';
import { awaitsChat } from '../model/chat/chat.ts';
import { describeRoute, flagsFor, routeOf } from '../model/cloud.ts';
import type { Epic } from '../model/epic/epic.ts';
import { HandrailError } from '../model/errors.ts';
import { newForge } from '../model/forge/state.ts';
import { lacksPlan } from '../model/gated/chain.ts';
import { type HandOff, newHandOff } from '../model/hand-off.ts';
import type { Known } from '../model/listing.ts';
import { type Repository, type RunEntry, refOf, type StoryRecord, type Terms } from '../model/record.ts';
import { isAtRest, statusOf } from '../model/status.ts';
import type { Story } from '../model/story.ts';
import type { Sent } from '../model/team/requests.ts';
import { shortCommit } from '../model/text.ts';
import { askWorker } from '../workers/request-client.ts';
import { requireLocal } from './delegation.ts';
import type { DraftOptions } from './draft.ts';
import { follow } from './follow.ts';
import { gatesKept, withGates } from './gates/terms.ts';
import { say } from './output.ts';
import { termsOnRoute } from './story-terms.ts';

export type Pipeline = 'single' | 'forge';

export interface BuildOptions extends DraftOptions {
  detach?: boolean;
  /** Runs made before the hand-off, which count toward its cost. */
  runs?: RunEntry[];
  pipeline?: Pipeline;
  /** Present if the one story is an epic. */
  epic?: Epic;
  gated?: { request?: string };
  /** The stories that the team hands over, whose text is settled. */
  sent?: Map<string, Sent>;
}

/** Starts the stories that are Ready and attaches to those under way. If one is refused, none starts. */
export async function buildStories(
  repository: Repository,
  ids: string[],
  options: BuildOptions = {},
): Promise<Known[]> {
  const [branches, ledger] = await Promise.all([listBranches(repository), readLedger(repository, ids)]);
  const plans = new Map<string, Plan>();
  for (const id of ids) {
    const plan = await planBuild(repository, id, ledger.stories.get(id) ?? [], branches).catch((error: unknown) => {
      // A repository that is not set up is the first thing to say.
      loadConfig(repository, branches);
      throw error;
    });
    plans.set(id, plan);
  }
  const given = [...plans.values()];
  const ungated = given.find(
    (plan) => options.gated && plan.action === 'attach' && !plan.record.ending && !plan.record.chain,
  );
  if (ungated)
    throw new HandrailError(
      'blocked',
      `${ungated.id} is already under way without gates.`,
      `To start it afresh, first run: handrail cancel ${ungated.id}`,
    );
  const withChat = given
    .filter((plan) => plan.action === 'attach')
    .filter(({ record }) => awaitsChat(record) && options.route?.mode !== 'chat');
  if (withChat.some(({ record }) => record.chain)) requireLocal(options.route, 'The gated chain');
  const isHandedOver = (plan: Plan) => withChat.some((each) => each === plan);
  for (const notice of given.flatMap((plan) => [
    ...plan.notices,
    ...(isHandedOver(plan) ? [] : ignoredFlags(plan, options)),
  ]))
    say(notice);

  const starts = given.filter((plan) => plan.action === 'start');
  const { placed = [], handOffs = [] } = starts.length > 0 ? await prepare(repository, branches, starts, options) : {};
  for (const plan of placed) plans.set(plan.id, plan);
  for (const plan of withChat)
    plan.record = await (await import('./chat/hand-over.ts')).handOver(repository, plan.record, options.route);
  const attached = given.flatMap((plan) => (plan.action === 'attach' ? plan.record : []));
  const attach = attached.filter(({ ending }) => !ending).map(refOf);
  if (handOffs.length + attach.length > 0) await askWorker('build', { handOffs, attach }, say);

  const initial = [...attached, ...handOffs.map(({ record }) => record)];
  const records = await follow(
    initial.sort((a, b) => ids.indexOf(a.story) - ids.indexOf(b.story)),
    options.route?.mode === 'chat'
      ? { until: (record) => (record.due !== 'open' && !lacksPlan(record)) || isAtRest(record), onChange: () => {} }
      : options.detach
        ? { until: () => true, onChange: () => {} }
        : { until: isAtRest },
  );
  return [...plans.values()].map((plan) => {
    if (plan.action === 'none') return { status: plan.status };
    const record = records.find(({ story }) => story === plan.id) as StoryRecord;
    return { status: statusOf(record), record };
  });
}

async function prepare(repository: Repository, branches: Branches, starts: Start[], options: BuildOptions) {
  requireNotHalted();
  const project = await loadProject(repository, branches);
  const { config, base, baseCommit } = project;
  const route = options.route ?? { agent: config.agents.builder, mode: 'local' };
  const [termsFor] = await Promise.all([
    termsOnRoute(repository, project, route),
    requireIdentity(repository),
    requireLfsIfUsed(repository, baseCommit),
  ]);
  const isForged = (story: Story) =>
    !options.epic && route.mode === 'local' && (options.pipeline ?? (story.isComplex && 'forge')) === 'forge';
  const terms = new Map<string, Terms>();
  const crewed = new Map<Agent, Terms>();
  // An issue's text is known only once it is claimed.
  const admit = async (stories: Story[]) => {
    for (const story of stories) requireOutsideEpics(repository, story, options);
    await requireDependencies(
      repository,
      stories,
      `${options.epic ? 'epic' : 'build'} ${starts.map(({ id }) => id).join(' ')}`,
    );
    for (const story of stories) {
      const plain = await termsFor(story);
      if (story.isComplex && route.mode === 'cloud' && !options.pipeline)
        say(`${story.id} is marked complex, but Forge runs only on this machine. The cloud builds it in one piece.`);
      if ((options.epic || isForged(story)) && !crewed.has(plain.builder))
        crewed.set(plain.builder, await withCrew(repository, project, plain));
      const own = { ...(crewed.get(plain.builder) ?? plain), story, choice: plain.choice, lessons: plain.lessons };
      const gated = options.gated ?? gatesKept(repository, story.id, !options.epic && route.mode !== 'cloud');
      terms.set(story.id, gated ? await withGates(repository, project, own, gated.request) : own);
    }
  };
  const wanted = options.epic ? starts.map((start) => asEpic(repository, start, branches)) : starts;
  const placed = project.github
    ? await (await import('./start-on-github.ts')).startOnGitHub(repository, project, branches, wanted, {
        ...options,
        admit,
      })
    : wanted.map((start) => onLocalBranch(start, branches));
  if (!project.github) await admit(starts.map(({ story }) => story as Story));

  const origins = new Map<string, string | undefined>();
  for (const { id } of starts) origins.set(id, await originOf(repository, id));
  const handOffs = placed.flatMap((plan): HandOff[] => {
    if (plan.action !== 'start') return [];
    const { handOff, branch = '', github, goesOnFrom, opening = 'brief', runs = options.runs ?? [] } = plan;
    const picked = origins.get(plan.id);
    if (picked && !goesOnFrom) say(`${plan.id} goes on from ${shortCommit(picked)}, as it was picked.`);
    const origin = {
      repository,
      handOff,
      base,
      github,
      baseCommit: goesOnFrom ?? picked ?? baseCommit,
      branch,
      runs,
    };
    const story = plan.story as Story;
    const builtBy = { epic: options.epic, forge: isForged(story) ? newForge() : undefined };
    const made = newHandOff({ ...origin, ...builtBy }, terms.get(story.id) as Terms, opening, new Date().toISOString());
    const { by, note, sentBack } = options.sent?.get(story.id)?.moved ?? {};
    if (by) made.record.lifts.push({ kind: 'home-gone', by, note, at: made.record.startedAt });
    if (sentBack && opening === 'pushed') made.record.rounds = [{ opening, feedback: sentBack, isSentBack: true }];
    const earlier = made.record.chain && readRecord(repository.key, story.id);
    // The work that it goes on from holds the records that were approved for it.
    if (made.record.chain && earlier?.chain && branches.tips.get(earlier.branch) === origin.baseCommit)
      made.record.chain.decisions = earlier.chain.decisions;
    return [made];
  });
  return { placed, handOffs };
}

/** An epic that was cancelled goes on from the stories that had joined it. */
function asEpic({ key }: Repository, start: Start, { tips }: Branches): Start {
  const earlier = readRecord(key, start.id);
  const joined =
    earlier?.ending?.kind === 'cancelled' && earlier.epic
      ? (tips.get(earlier.branch) ?? earlier.baseCommit)
      : undefined;
  return { ...start, isEpic: true, goesOnFrom: start.goesOnFrom ?? joined };
}

function requireOutsideEpics({ key }: Repository, { id, epic }: Story, options: BuildOptions): void {
  const record = readRecord(key, epic ?? id);
  if (!record?.epic || options.epic || (epic && record.ending?.kind === 'shipped')) return;
  const message = epic ? `${id} is built on the branch of its epic, ${epic}.` : `${id} is an epic.`;
  throw new HandrailError('blocked', message, `Run: handrail epic ${record.story}`);
}

function ignoredFlags(plan: Plan, { route, pipeline }: BuildOptions): string[] {
  if (
    plan.action === 'attach' &&
    !plan.record.ending &&
    pipeline &&
    (pipeline === 'forge') !== Boolean(plan.record.forge)
  )
    return [`${plan.id} is already in the other pipeline. To start it afresh, first run: handrail cancel ${plan.id}`];
  if (plan.action !== 'attach' || plan.record.ending || !route || route.mode === 'chat') return [];
  const current = routeOf(plan.record);
  if (route.mode === current.mode && [current.agent, 'auto'].includes(route.agent)) return [];
  return [
    `${plan.id} is already with ${describeRoute(current)}. At a gate, move it with: handrail retry ${plan.id} ${flagsFor(route)}\nTo start it afresh instead, first run: handrail cancel ${plan.id}`,
  ];
}
