// Records what this version stores: npm run record
import { cpSync, existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Machine, writeFiles } from '../support/machine.js';
import { projectRoot, temporalProgram } from '../support/temporal.js';
import { bubblewrap } from '../support/tools.js';
import { readDiskText } from './disk.js';
import { finish, restore } from './finish.js';
import { FixedMachine } from './fixed-machine.js';
import { clientOf, historyText } from './histories.js';
import { openRepository } from './open.js';
import { requireNothingPrivate } from './private.js';
import { recordTeamRequests } from './record-team.js';
import { recordWaiting } from './record-waiting.js';
import { folderOf, releaseIn } from './releases.js';

/** Of those that wait, these are also kept as they end. The other stories end as one of these does. */
const KEPT_WHEN_ENDED = /^(?!story-)|^story-(?:1|at-question|forging)$/;

/** What each repository is asked in a new home. No answer may depend on the day. */
const QUESTIONS = {
  shop: [
    'status',
    'story list',
    'story show mended',
    'measure',
    'measure --view seats --days 36500',
    'measure --view feedback --days 36500',
  ],
  notes: ['status'],
  widgets: ['status'],
  tools: ['loops check', 'loops next yearly --from 2030-06-01T00:00:00Z --count 2'],
};

async function recordEnded(release) {
  const machine = new FixedMachine();
  const github = await restore(machine, release);
  try {
    const client = await clientOf(machine);
    await finish(machine, release);
    for (const [name, { workflowId, runId }] of Object.entries(release.json('finish.json').workflows)) {
      const history = await client.workflow.getHandle(workflowId, runId).fetchHistory();
      if (KEPT_WHEN_ENDED.test(name)) writeFiles(release.folder, { [`ended/${name}.json`]: historyText(history) });
    }
  } finally {
    await machine.dispose();
    github.stop();
  }
}

async function recordAnswers(release) {
  const machine = new Machine();
  const { files } = readDiskText(release.folder);
  const answers = {};
  try {
    for (const [name, stream] of Object.entries(release.texts('ledgers'))) {
      const ask = await openRepository(machine, name, stream, files);
      answers[name] = {};
      for (const line of QUESTIONS[name]) answers[name][line] = await ask(line);
    }
  } finally {
    await machine.dispose();
  }
  writeFiles(release.folder, { 'answers.json': `${JSON.stringify(answers, null, 1)}\n` });
}

const { version } = JSON.parse(readFileSync(join(projectRoot, 'package.json'), 'utf8'));
if (existsSync(folderOf(version))) {
  console.error(
    `${folderOf(version)} exists. If ${version} is released, raise the version; if not, delete the folder.`,
  );
  process.exit(2);
}
process.env.HANDRAIL_TEMPORAL_CLI = await temporalProgram();
process.env.HANDRAIL_TEST_BWRAP = await bubblewrap();

const folder = mkdtempSync(join(tmpdir(), 'handrail-release-'));
console.error(`Recording in ${folder}, which takes a few minutes…`);
await recordWaiting(folder);
await recordEnded(releaseIn(folder));
await recordAnswers(releaseIn(folder));
const { waiting, answered, unanswered } = await recordTeamRequests();
writeFiles(folder, {
  'waiting/teamRequest.json': historyText(waiting),
  'ended/teamRequest.json': historyText(answered),
  'ended/teamRequest-unanswered.json': historyText(unanswered),
});
requireNothingPrivate(folder);
cpSync(folder, folderOf(version), { recursive: true });
rmSync(folder, { recursive: true });
console.error(`Recorded ${folderOf(version)}`);
