import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { StandIn } from '../github/stand-in.js';
import { writeFiles } from '../support/machine.js';
import { until } from '../support/until.js';
import { Workload } from './workload.js';

// Each run adds a line to its story's file. CI is red until there are two, and a person then asks for a third.
const AGENT = `cat > /dev/null; echo run >> "$NOTES/$HANDRAIL_STORY.$HANDRAIL_ROLE"
case $HANDRAIL_ROLE in
  builder) echo "edit $(($(wc -l < "$NOTES/$HANDRAIL_STORY.builder")))" >> "$HANDRAIL_STORY.txt";;
  reviewer) echo '{"verdict": "merge", "criteria": [{"id": 1, "met": true}]}';;
esac`;

const CONFIG = `publish = "github"
[github]
poll_interval = "300ms"
[checks]
test = "true"
[worktree]`;

const KINDS = { ship: 2, review: 3, cancel: 2 };
const FAULTS = [{ lose: true }, { status: 502, after: true }, { status: 503 }];
const WRITES = /create|merge$|update|re-run|git\/push$/;

/** Issues that go through red CI, a follow-up and a review to a merge or a cancel, while GitHub fails and loses replies. */
export class GitHubWorkload extends Workload {
  /** Its pauses after a fault are no part of a recovery. */
  longestRecoveryMs = Infinity;
  steps = ['publish', 'ci', 'decide', 'ship', 'close', 'publish', 'ci', 'ship'];
  /** Long enough for a kill to land between a request and its reply. */
  longestDelayMs = 150;

  async prepare(seed) {
    const github = await StandIn.start(this.machine.folder('github'));
    this.github = github;
    // It polls 27 times as often as the default, and would use up an hour's points in a quarter of one.
    github.hourlyLimit = 1_000_000;
    Object.assign(this.options.env, { GITHUB_API_URL: github.api, GITHUB_TOKEN: github.users.maintainer.token });
    github.push({ branch: 'main', files: { 'agent.sh': AGENT } });
    github.rules({ protection: ['test'] });
    github.ci({ results: ['pending'] });
    github.world.on('event', (event, { action, check_run }) => {
      if (event === 'check_run' && action === 'created') setTimeout(() => this.#finishCi(check_run.head_sha), 200);
    });
    await this.git('clone', github.world.repository.path, '.');
    await this.git('remote', 'set-url', 'origin', github.remote);
    await this.git('config', 'user.name', 'Chaos');
    await this.git('config', 'user.email', 'chaos@example.invalid');
    writeFiles(this.options.cwd, { '.handrail/config.toml': this.configWith(CONFIG) });

    const rolls = await fc.sample(fc.noBias(fc.nat(59)), { seed, numRuns: 10_007 });
    // One write in four, and one read in twenty.
    github.chooseFault = (name) => {
      const roll = rolls[github.requests.length % rolls.length];
      return roll < (WRITES.test(name) ? 15 : 3) ? FAULTS[roll % FAULTS.length] : undefined;
    };
  }

  #finishCi(sha) {
    const change = this.github.world.repository.git(['diff', `main...${sha}`]);
    this.github.check({
      ref: sha,
      conclusion: change.includes('edit 2') ? 'success' : 'failure',
      log: 'One more edit.',
    });
  }

  async keepWorking(goesOn) {
    while (goesOn()) {
      const kind = Object.keys(KINDS)[this.stories.length % 3];
      const number = this.github.issue({ title: kind, body: '## Acceptance criteria\n- It has 2 lines' });
      const story = { id: `${number}`, kind, failures: [] };
      this.stories.push(story);
      await this.#see(story).catch((error) => story.failures.push(error.message));
    }
  }

  async #see({ id, kind }) {
    const { pr } = await this.#build(id);
    if (kind === 'review') {
      this.github.review({ number: pr.number, state: 'CHANGES_REQUESTED', body: 'A third line.' });
      await until(`${id}'s third run`, () => this.runsOf(`${id}.builder`) >= 3);
      await this.#build(id);
      this.github.review({ number: pr.number, state: 'APPROVED' });
    }
    const { exitCode, stderr, screen } = await (kind === 'cancel'
      ? this.run('cancel', id)
      : this.machine.terminal(['ship', id, '--yes'], this.options).exited);
    if (exitCode !== 0) throw new Error(`exit ${exitCode}: ${(stderr ?? screen).slice(-400)}`);
  }

  /** A person runs the command again when it says that GitHub failed. */
  async #build(id) {
    let result;
    await until(`${id}'s start`, async () => {
      result = await this.run('build', id, '--json');
      return result.exitCode !== 5;
    });
    if (result.exitCode !== 0) throw new Error(`exit ${result.exitCode}: ${result.stdout}`);
    return result.json;
  }

  async audit() {
    const { world, requests, violations } = this.github;
    const onRemote = (...args) => world.repository.git(args).split('\n').filter(Boolean);
    const wrapUps = join(this.machine.env.HANDRAIL_HOME, 'github/wrap-ups');
    await until('the clean-up', () => !existsSync(wrapUps) || readdirSync(wrapUps).length === 0);
    const statuses = await this.statuses();
    const merges = onRemote('log', '--format=%b', 'main');
    const counts = {
      'unfinished stories': 0,
      'repeated agent runs': 0,
      'lost edits': 0,
      'duplicate pull requests': 0,
      'duplicate comments': 0,
      'duplicate merges': 0,
      'second reruns': [...world.runs.values()].filter(({ attempt }) => attempt > 2).length,
      'claims left': onRemote('for-each-ref', 'refs/handrail/claims').length,
      'schema violations': violations.length,
    };
    for (const { id, kind, failures } of this.stories) {
      const ships = kind !== 'cancel';
      const status = ships ? 'shipped' : 'cancelled';
      const pulls = world.pulls().filter(({ pull }) => pull.branch.startsWith(`story/${id}-`));
      const comments = world.comments.filter(({ number }) => number === Number(id));
      const merged = merges.filter((line) => line === `Story: #${id}`).length;
      const isTidy =
        pulls[0]?.state === 'closed' &&
        comments[0]?.body.includes(`| ${status} |`) &&
        (world.issue(Number(id)).state === 'closed') === ships;
      if (failures.length > 0 || statuses.get(id) !== status || !isTidy || merged < +ships) {
        counts['unfinished stories']++;
        console.error(`${id} is ${statuses.get(id)}`, failures, comments);
        continue;
      }
      const runs = this.runsOf(`${id}.builder`);
      counts['repeated agent runs'] += Math.max(0, runs + this.runsOf(`${id}.reviewer`) - (2 * KINDS[kind] - 1));
      counts['lost edits'] += runs - onRemote('show', `${ships ? 'main' : pulls[0].pull.branch}:${id}.txt`).length;
      counts['duplicate pull requests'] += pulls.length - 1;
      counts['duplicate comments'] += comments.length - 1;
      counts['duplicate merges'] += merged - +ships;
    }
    const hit = requests.filter(({ fault }) => fault);
    const work = {
      stories: this.stories.length,
      requests: requests.length,
      'injected faults': hit.length,
      'writes that landed with no good reply': hit.filter(
        ({ name, fault }) => WRITES.test(name) && (fault.lose || fault.after),
      ).length,
    };
    return { work, faults: counts };
  }

  dispose() {
    this.github?.stop();
  }
}
