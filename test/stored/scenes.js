// What is recorded. Each scene leaves work waiting, and returns the steps that take it to its end.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'smol-toml';
import { DECISIONS, GREEN, planned, RANK_ALL, red } from '../support/gated.js';
import { verdict } from '../support/project.js';
import { repairId, sliceOf } from '../support/runners.js';
import { until } from '../support/until.js';
import { createRepository } from './repositories.js';
import { takeSteps } from './steps.js';

/** The run's number shows whether one that had ended was made again. */
const RIGHT = 'echo "right $RUN" > $HANDRAIL_STORY.txt';
const WRONG = 'echo "wrong $RUN" > $HANDRAIL_STORY.txt';
const GATED = { 'plan-author': [planned('Write the file.')], 'tech-lead': [GREEN], builder: [RIGHT] };
const lasting = (script) => [`hold go; ${script}`];

const run = (line, exit) => ({ run: line.split(' '), exit });
const holds = (name, text, branch = 'main') => ({ show: `${branch}:${name}.txt`, text });
const ships = (id, text, file = id) => [run(`ship ${id} --yes`), holds(file, text)];
const built = (id, flags = '', exit = 0) => [run(`story ready ${id}`), run(`build ${id} ${flags}`.trim(), exit)];

const noted = (machine, path) => until(path, () => existsSync(join(machine.disk, 'scripts', path)), 50);
const began = (machine, id, role) => noted(machine, `${id}/${role}/1.env`);

/** Stories that have ended, for the ledger. */
async function past(machine, shop) {
  shop.story('superseding', { ...GATED, 'tech-lead': [red('# 2. Text files are fine'), GREEN] });
  shop.story('mended', { facts: 'priority: P1', builder: [WRONG, RIGHT] });
  shop.story('cancelled', { facts: 'depends_on: [at-ship]', builder: lasting(RIGHT) });
  shop.story('offered', {});
  shop.story('unready', {});
  await takeSteps(shop, [
    ...built('superseding', '--gated', 4),
    { ...run('approve superseding --supersede', 4), confirm: 'Record exactly this' },
    run('approve superseding --yes', 4),
    run('approve superseding --yes'),
    ...ships('superseding', 'right 1'),
    ...built('mended', '--delegate claude --local'),
    run('reject mended --note Again --yes'),
    ...ships('mended', 'right 3'),
    run('story ready offered'),
    ...built('cancelled', '', 4),
    run('retry cancelled --yes --detach'),
  ]);
  await began(machine, 'cancelled', 'builder');
  await takeSteps(shop, [run('cancel cancelled')]);
}

async function stories(machine) {
  const shop = await createRepository(machine, 'shop', {
    config: { checks: { test: 'set -e; for file in test/*.sh; do sh $file; done' } },
    files: { ...DECISIONS, 'test/answers.sh': '! grep -s wrong *.txt\n' },
  });
  shop.story('at-ship', { builder: [RIGHT] });
  await takeSteps(shop, built('at-ship'));
  await past(machine, shop);

  shop.story('held', { facts: 'depends_on: [at-ship]', builder: [RIGHT] });
  shop.story('at-stuck', { builder: [WRONG, WRONG, WRONG, RIGHT] });
  shop.story('building', { builder: lasting(RIGHT) });
  shop.story('forging', {
    hands: [verdict({ entries: [] })],
    planner: [verdict({ type: 'fix', slices: [sliceOf('says right', 'test/forging.sh')] })],
    'test-author': [
      `echo 'grep -s right forging.txt || { echo "says right: assertion failed"; exit 1; }' > test/forging.sh`,
    ],
    implementer: lasting(RIGHT),
  });
  const answered = {
    title: 'answered',
    acceptance_criteria: ['`answered.txt` says right'],
    labels: [],
    depends_on: [],
  };
  shop.story('at-question', { lead: [verdict({ questions: ['Which file?'] }), verdict({ stories: [answered] })] });
  shop.script('answered', { builder: [RIGHT] });
  shop.story('epic', { lead: [verdict({ gaps: [] })] });
  shop.story('part', { facts: 'epic: epic', builder: lasting(RIGHT) });
  shop.story('at-plan', GATED);
  shop.story('at-push', GATED);
  await takeSteps(shop, [
    ...built('held', '', 4),
    ...built('at-stuck', '', 4),
    ...built('building', '--detach'),
    ...built('forging', '--pipeline forge --detach'),
    run('epic at-question', 4),
    run('epic epic --detach'),
    ...built('at-plan', '--gated', 4),
    ...built('at-push', '--gated', 4),
    run('approve at-push --yes', 4),
  ]);
  await began(machine, 'building', 'builder');
  await began(machine, 'forging', 'implementer');
  await began(machine, 'part', 'builder');

  const isMergeReady = (id) => ({ until: ['status', id], fields: { status: 'merge-ready' } });
  return {
    ship: [...ships('at-ship', 'right 1'), isMergeReady('held'), ...ships('held', 'right 1')],
    stuck: [run('retry at-stuck --yes'), ...ships('at-stuck', 'right 4')],
    building: [run('build building'), ...ships('building', 'right 2')],
    forge: [run('build forging'), ...ships('forging', 'right 2')],
    question: [run('retry at-question --note answered.txt --yes'), ...ships('at-question', 'right 1', 'answered')],
    epic: [run('epic epic'), ...ships('epic', 'right 2', 'part')],
    plan: [run('approve at-plan --yes', 4), run('approve at-plan --yes'), ...ships('at-plan', 'right 1')],
    push: [run('approve at-push --yes'), ...ships('at-push', 'right 1')],
  };
}

async function onGitHub(machine, github) {
  const widgets = await createRepository(machine, 'widgets', { config: { publish: 'github' } });
  await widgets.git('remote', 'add', 'origin', github.remote);
  await widgets.git('push', '../github.git', 'main');
  github.world.refresh();
  github.issue({ title: 'Write 1', body: '## Acceptance criteria\n- `1.txt` says right\n' });
  widgets.script('1', { builder: [RIGHT] });
  await takeSteps(widgets, [run('build 1'), run('team join --new --name ann')]);
  return {
    github: [run('ship 1 --yes'), run('status 1'), holds('1', 'right 1', 'origin/main'), run('team leave')],
  };
}

async function inChat(machine) {
  const notes = await createRepository(machine, 'notes');
  notes.story('chat', {});
  await takeSteps(notes, [
    run('story ready chat'),
    run('story activate chat'),
    run('story ask Capitals? Newline?'),
    run('story answer No --yes'),
  ]);
  const work = [{ write: { 'chat.txt': 'right\n' } }, run('story advance')];
  return { chat: [run('story answer Yes --yes'), ...work, ...ships('chat', 'right')] };
}

/** The workflows that are not stories. Their commands are left waiting, and end with the engine. */
async function others(machine, _, leaveWaiting) {
  const loop = (more) => stringify({ command: ['story', 'list'], tz: 'UTC', ...more });
  const tools = await createRepository(machine, 'tools', {
    files: {
      'package.json': '{"scripts": {"test": "true"}}\n',
      '.nvmrc': '20\n',
      'loops/yearly.toml': loop({ cron: '* * * * *', agent: false }),
      'loops/advice.toml': loop({ cron: '@yearly', prompt: 'Advise.', enabled: false }),
    },
  });
  tools.story('idea', {});
  const [past, present] = ['test -e past.txt', 'test -e present.txt'];
  tools.script(repairId(past), { builder: ['echo "right $RUN" > past.txt'] });
  tools.script(repairId(present), { builder: lasting('echo "right $RUN" > present.txt') });
  tools.script('advice', { analyst: lasting(verdict({ actions: [{ type: 'report', text: 'Carry on.' }] })) });
  const draft = verdict({ title: 'Drafted', criteria: ['`drafted.txt` says right'], questions: [] });
  tools.script('goal', { drafter: lasting(draft), ranker: lasting(RANK_ALL) });
  tools.script('drafted', { builder: [RIGHT] });
  machine.write({ 'scripts/fingerprint': (await tools.json('env', 'apply')).fingerprint });
  await tools.git('add', '--all');
  await tools.git('commit', '--message', 'Add an environment');

  await takeSteps(tools, [
    run('story ready idea'),
    { run: ['repair', '--check', past] },
    run('loops apply --yes'),
    { until: ['loops', 'history', 'yearly'], fields: { trigger: 'schedule', exit: 0 } },
    // A stored schedule fires for every time that it has missed.
    { write: { 'loops/yearly.toml': loop({ cron: '@yearly', agent: false }) } },
    run('loops apply --yes'),
  ]);
  const commands = {
    repair: ['repair', '--check', present],
    draft: ['build', '--goal', 'Write drafted.txt', '--yes'],
    originate: ['next', '--json'],
    verifyEnv: ['env', 'verify', '--image', 'debian', '--no-amend'],
    loop: ['loops', 'run', 'advice'],
  };
  for (const args of Object.values(commands)) leaveWaiting(tools.start(args));
  await began(machine, repairId(present), 'builder');
  await began(machine, 'goal', 'drafter');
  await began(machine, 'goal', 'ranker');
  await began(machine, 'advice', 'analyst');
  await noted(machine, 'trial-began');
  return {
    repair: [{ run: commands.repair }, holds('present', 'right 2', repairId(present).replace('-', '/'))],
    draft: [{ run: commands.draft }, ...ships('drafted', 'right 1')],
    originate: [{ until: ['next'], fields: { outcome: 'parked' } }],
    verifyEnv: [{ until: ['env', 'status'], among: 'hosts', fields: { state: 'verified' } }],
    loop: [
      { until: ['loops', 'history', 'advice'], fields: { exit: 0, agentRuns: 1 } },
      { until: ['loops', 'list'], fields: { name: 'yearly', state: 'active' } },
    ],
  };
}

/** By the repository that each works in. */
export const SCENES = { shop: stories, notes: inChat, widgets: onGitHub, tools: others };
