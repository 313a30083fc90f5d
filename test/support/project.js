import { appendFileSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { stringify } from 'smol-toml';
import { afterAll, expect, onTestFinished } from 'vitest';
import { Machine, processesWith, writeFiles } from './machine.js';

const scriptedAgent = fileURLToPath(new URL('scripted-agent.sh', import.meta.url));

export const verdict = (reply) => `cat <<'JSON'\n${JSON.stringify(reply)}\nJSON`;
export const MERGE = verdict({ verdict: 'merge', criteria: [{ id: 1, met: true }], findings: [] });
export const fix = (text) =>
  verdict({
    verdict: 'fix',
    criteria: [{ id: 1, met: false }],
    findings: [{ severity: 'P1', file: 'answer.txt', line: 1, text }],
  });

/** Builder scripts for the default check. Each run's file differs from the last. */
export const RIGHT = 'echo "right $RUN" > answer.txt';
export const WRONG = 'echo "wrong $RUN" > answer.txt';
export const CHECK = 'test ! -e answer.txt || grep right answer.txt || { echo "the answer is wrong"; exit 1; }';

/** For agents that do what only an uncontained one can. */
export const UNCONTAINED = { config: { sandbox: { mode: 'off' } } };

/** A machine for one test. */
export function freshMachine() {
  const machine = new Machine().warmed();
  machine.isForOneTest = true;
  onTestFinished(() => machine.dispose());
  return machine;
}

/** A machine for all the tests of a file. */
export function useMachine() {
  const machine = new Machine().warmed();
  afterAll(() => machine.dispose());
  return machine;
}

/** A repository whose builder is the scripted agent. Tables in `config` are merged over the defaults. */
export async function createProject(machine, { config = {}, files = {} } = {}) {
  const project = new Project(machine);
  await project.git('init', '--initial-branch=main');
  appendFileSync(join(project.path, '.git/config'), '[user]\n\tname = Test User\n\temail = test@example.invalid\n');
  if (config) project.configure(config);
  await project.commit({ 'README.md': 'A project.\n', ...files });
  onTestFinished(() => project.cancelUnfinished());
  return project;
}

function recordsIn({ env }) {
  const inside = (folder) => (existsSync(folder) ? readdirSync(folder).map((name) => join(folder, name)) : []);
  return inside(join(env.HANDRAIL_HOME, 'repositories'))
    .flatMap((folder) => inside(join(folder, 'stories')))
    .flatMap((path) => (path.endsWith('.json') ? JSON.parse(readFileSync(path, 'utf8')) : []));
}

const isBusy = ({ repository, ending, due, github }, root) =>
  repository.root === root && !ending && (due !== 'decide' || github);

class Project {
  constructor(machine) {
    this.machine = machine;
    this.path = machine.folder('a project');
    this.scripts = machine.folder('scripts');
    this.env = { SCRIPTS: this.scripts };
  }

  configure({ checks = { test: CHECK }, agents, agent, worktree, sandbox, budget, ...rest }) {
    const config = {
      ...rest,
      checks,
      sandbox: { ...sandbox, writable: [this.scripts, ...(sandbox?.writable ?? [])] },
      budget: { runs_per_day: 100_000, ...budget },
      worktree: { ...worktree, env: ['SCRIPTS', ...(worktree?.env ?? [])] },
      agents: { builder: 'scripted', reviewer: 'none', ...agents },
      agent: {
        scripted: { command: ['sh', scriptedAgent, basename(this.scripts)] },
        other: { command: ['sh', scriptedAgent, basename(this.scripts)], model: 'other' },
        ...agent,
      },
    };
    this.write({ '.handrail/config.toml': stringify(config) });
  }

  #options(options) {
    return { cwd: this.path, ...options, env: { ...this.env, ...options?.env } };
  }

  run = (args, options) => this.machine.run(args, this.#options(options));
  start = (args, options) => this.machine.start(args, this.#options(options));
  terminal = (args, options) => this.machine.terminal(args, this.#options(options));
  /** A person's decision, without the question. */
  decide = (...args) => this.terminal([...args, '--yes']).exited;
  build = (id = 'task', options = {}) => this.run(['build', id, '--json'], options);
  status = async (id = 'task') => (await this.run(['status', id, '--json'])).json;
  write = (files) => writeFiles(this.path, files);
  read = (name) => readFileSync(join(this.path, name), 'utf8');

  async git(...args) {
    const result = await this.machine.exec('git', args, this.#options());
    if (result.failed) throw new Error(result.message);
    return result.stdout;
  }

  async commit(files) {
    this.write(files);
    await this.git('add', '--all');
    await this.git('commit', '--message', 'Change');
  }

  /** Writes a story, makes it Ready, and gives the scripted agent its scripts for each role. */
  async story({ id = 'task', files, text, ...roles }) {
    const fileList = files ? `\n## Files\n${files.map((file) => `- ${file}`).join('\n')}\n` : '';
    const usual = `# Write the answer\n\n## Acceptance criteria\n- \`answer.txt\` says right\n${fileList}`;
    this.write({ [`.handrail/stories/${id}.md`]: text ?? usual });
    this.script(id, roles);
    expect(await this.run(['story', 'ready', id])).toMatchObject({ exitCode: 0 });
  }

  script(id, roles) {
    for (const [role, scripts] of Object.entries(roles)) {
      const numbered = Object.fromEntries(scripts.map((script, index) => [`${index + 1}.sh`, script]));
      writeFiles(join(this.scripts, id, role), { ...numbered, 'last.sh': scripts.at(-1) });
    }
  }

  /** Lets a script that waits in `hold name` go on. */
  release(name) {
    writeFiles(this.scripts, { [name]: '' });
  }

  /** A file that a script or check wrote under $SCRIPTS, as lines. */
  noted(name) {
    const path = join(this.scripts, name);
    return existsSync(path) ? readFileSync(path, 'utf8').trimEnd().split('\n') : [];
  }

  /** A line for each of a role's runs. */
  runs = (role, id = 'task') => this.noted(`${id}/${role}/runs`);
  hasLiveAgent = () => processesWith(`scripted-agent.sh ${basename(this.scripts)}`) > 0;
  prompt = (role, run, id = 'task') => readFileSync(join(this.scripts, id, role, `${run}.prompt`), 'utf8');

  async ledger(id = 'task') {
    const paths = (await this.git('ls-tree', '-r', '--name-only', 'refs/handrail/ledger')).split('\n');
    const text = await this.git('show', `refs/handrail/ledger:${paths.find((path) => path.endsWith(`/${id}.jsonl`))}`);
    return text.split('\n').map((line) => JSON.parse(line));
  }

  async workflowId(id = 'task') {
    return (await this.run(['ui', id, '--json'])).json.workflowId;
  }

  /** So that a failed test leaves no agent waiting, and no pull request watched. */
  async cancelUnfinished() {
    const mayGoOn = !this.machine.isForOneTest && recordsIn(this.machine).some((record) => isBusy(record, this.path));
    if (!mayGoOn && !this.hasLiveAgent()) return;
    const { json } = await this.run(['status', '--json']);
    for (const { story, status, pr } of Array.isArray(json) ? json : []) {
      const isWatched = pr && !['shipped', 'cancelled'].includes(status);
      if (isWatched || ['working', 'queued', 'fix-requested', 'handed-off'].includes(status))
        await this.run(['cancel', story]);
    }
  }
}
