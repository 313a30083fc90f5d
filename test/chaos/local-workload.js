import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { writeFiles } from '../support/machine.js';
import { Workload } from './workload.js';

// Each run notes itself, then adds a line to its story's file. The first line fails the check, and the second mends that.
const AGENT = `cat > /tmp/prompt-$$; story=\${HANDRAIL_STORY:-$(grep -o 'goal-[0-9]*' /tmp/prompt-$$ | head -1)}; rm /tmp/prompt-$$
echo run >> "$NOTES/$story.$HANDRAIL_ROLE"
sleep 0.05
case $HANDRAIL_ROLE in
  builder) echo "edit $(($(wc -l < "$NOTES/$story.builder")))" >> "$story.txt"
    case $story in cancel-*) touch "$NOTES/$story.edited"; sleep 600;; esac;;
  reviewer) echo '{"verdict": "merge", "criteria": [{"id": 1, "met": true}]}';;
  drafter) echo "{\\"title\\": \\"$story\\", \\"criteria\\": [\\"$story.txt has 2 lines\\"]}";;
esac`;

const CONFIG = `[checks]
test = 'for file in *.txt; do grep -q "edit 2" "$file"; done'
[worktree]
setup = "mkdir -p node_modules"`;

const KINDS = ['ship', 'goal', 'ship', 'cancel'];

/** Stories that go all the way, as a person would take them: built, sent back once, reviewed, and shipped or cancelled. */
export class LocalWorkload extends Workload {
  steps = 'open set-up build hooks commit check review gate decide ship close stop draft'.split(' ');
  cancelled = 0;
  longestDelayMs = 12;
  longestRecoveryMs = 3000;

  async prepare() {
    await this.startRepository({
      'agent.sh': AGENT,
      'base.txt': 'edit 2\n',
      '.handrail/config.toml': this.configWith(CONFIG),
    });
    writeFiles(this.options.cwd, { '.git/hooks/pre-commit': '#!/bin/sh\ngit diff --cached --check' });
  }

  /** Takes one story after another to its end, while `goesOn` holds. */
  async keepWorking(goesOn) {
    while (goesOn()) {
      const kind = KINDS[this.stories.length % KINDS.length];
      const story = { id: `${kind}-${this.stories.length}`, kind, failures: [] };
      this.stories.push(story);
      await this.#see(story);
    }
  }

  async #see({ id, kind, failures }) {
    const must = ({ exitCode, stderr, screen }) =>
      exitCode !== 0 && failures.push(`exit ${exitCode}: ${(stderr ?? screen).slice(-400)}`);
    if (kind !== 'goal') {
      await this.run('story', 'new', id, '--criterion', `${id}.txt has 2 lines`);
      must(await this.run('story', 'ready', id));
    }
    must(
      await this.run(
        'build',
        ...(kind === 'goal' ? ['--goal', `Do ${id}`] : [id]),
        ...(kind === 'cancel' ? ['--detach'] : []),
      ),
    );
    if (failures.length > 0) return;
    while (kind === 'cancel' && !existsSync(join(this.notes, `${id}.edited`))) await sleep(50);
    // Half are cancelled once the step has lasted, since only then does the workflow take the step `stop`.
    if (kind === 'cancel' && this.cancelled++ % 2 === 0) await sleep(1300);
    must(
      await (kind === 'cancel'
        ? this.run('cancel', id)
        : this.machine.terminal(['ship', id, '--yes'], this.options).exited),
    );
  }

  /** What went wrong, from the agents' own notes and from git. */
  async audit() {
    const statuses = await this.statuses();
    const squashes = (await this.git('log', '--format=%s', 'main')).split('\n');
    const work = { stories: this.stories.length, 'agent runs': 0 };
    const counts = {
      'unfinished stories': 0,
      'repeated agent runs': 0,
      'lost edits': 0,
      'duplicate commits': 0,
    };
    for (const { id, kind, failures } of this.stories) {
      const ships = kind !== 'cancel';
      const expected = { builder: ships ? 2 : 1, reviewer: +ships, drafter: +(kind === 'goal') };
      for (const [role, runs] of Object.entries(expected)) {
        work['agent runs'] += this.runsOf(`${id}.${role}`);
        counts['repeated agent runs'] += Math.max(0, this.runsOf(`${id}.${role}`) - runs);
      }
      const kept = (await this.git('show', `${ships ? 'main' : `story/${id}`}:${id}.txt`)).split('\n').filter(Boolean);
      counts['lost edits'] += Math.max(0, this.runsOf(`${id}.builder`) - kept.length);
      const commits = Number(await this.git('rev-list', '--count', `main..story/${id}`));
      counts['duplicate commits'] +=
        Math.max(0, commits - expected.builder) + Math.max(0, squashes.filter((each) => each === id).length - +ships);
      if (failures.length > 0 || statuses.get(id) !== (ships ? 'shipped' : 'cancelled')) {
        counts['unfinished stories']++;
        console.error(`${id} is ${statuses.get(id)}`, failures);
      }
    }
    return { work, faults: counts };
  }
}
