import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { spawn as spawnInTerminal } from '@lydell/node-pty';
import { execa, execaSync } from 'execa';
import which from 'which';
import { cli, projectRoot } from './temporal.js';

const TOOLS = `git npm bash sh env cat sleep wc rm mkdir mv cp ln ls touch grep sed head tail tr seq yes chmod dirname
  basename uname ps expr mkfifo gzip true false`.split(/\s+/);

export function writeFiles(root, files) {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), text, { mode: String(text).startsWith('#!') ? 0o755 : 0o644 });
  }
}

/** How many live processes have `text` in their command line. A sandboxed one cannot tell its own id. */
export function processesWith(text) {
  return execaSync('ps', ['-axww', '-o', 'command='])
    .stdout.split('\n')
    .filter((line) => line.includes(text)).length;
}

export function isRunning(pid) {
  try {
    process.kill(pid, 0);
    // A container's first process may never reap the dead.
    return process.platform !== 'linux' || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}

/** A user's machine: a fresh HOME and state folder, and a PATH with plain tools and no agent on it. */
export class Machine {
  /** How `handrail` is run here. */
  command = [process.execPath, cli];

  constructor() {
    this.root = realpathSync(mkdtempSync(join(tmpdir(), 'handrail-test-')));
    this.bin = this.folder('bin');
    for (const tool of TOOLS) symlinkSync(which.sync(tool), join(this.bin, tool));
    if (process.env.HANDRAIL_TEST_BWRAP) symlinkSync(process.env.HANDRAIL_TEST_BWRAP, join(this.bin, 'bwrap'));
    symlinkSync(process.execPath, join(this.bin, 'node'));
    this.env = {
      PATH: this.bin,
      HOME: this.folder('home'),
      TMPDIR: this.folder('tmp'),
      GIT_CONFIG_NOSYSTEM: '1',
      HANDRAIL_HOME: join(this.root, 'state folder'),
      HANDRAIL_TEMPORAL_CLI: process.env.HANDRAIL_TEMPORAL_CLI,
    };
  }

  folder(name) {
    return mkdtempSync(join(this.root, `${name}-`));
  }

  /** Shares what the CLI has compiled with other machines, which halves the time of each command's first run. */
  warmed() {
    const shared = join(projectRoot, 'node_modules/.cache/compiled');
    for (const path of [shared, this.env.HANDRAIL_HOME]) mkdirSync(path, { recursive: true, mode: 0o700 });
    symlinkSync(shared, join(this.env.HANDRAIL_HOME, 'compiled'));
    return this;
  }

  /** Lets a shell find it by name. */
  putOnPath() {
    writeFiles(this.bin, { handrail: `#!/bin/sh\nexec '${this.command.join("' '")}' "$@"` });
  }

  #options({ cwd = this.root, env } = {}) {
    const variables = Object.entries({ ...this.env, ...env }).filter(([, value]) => value !== undefined);
    return { cwd, env: Object.fromEntries(variables) };
  }

  exec(program, args, options) {
    const stdin = options?.input === undefined ? { stdin: 'ignore' } : { input: options.input };
    return execa(program, args, { ...this.#options(options), extendEnv: false, reject: false, ...stdin });
  }

  /** Runs the built CLI as a script would. With --json, `json` holds what it printed. */
  async run(args, options) {
    const { exitCode, stdout, stderr } = await this.start(args, options);
    return { exitCode, stdout, stderr, json: args.includes('--json') ? JSON.parse(stdout) : undefined };
  }

  start(args, options) {
    const [program, ...first] = this.command;
    return this.exec(program, [...first, ...args], options);
  }

  /** Runs the CLI as a person would, in a terminal. By default that is so wide that no sentence is broken. */
  terminal(args, options) {
    const [program, ...first] = options?.command ?? this.command;
    const child = spawnInTerminal(program, [...first, ...args], {
      ...this.#options(options),
      cols: options?.columns ?? 1000,
      rows: 40,
    });
    let raw = '';
    child.onData((text) => {
      raw += text;
    });
    const screen = () => stripVTControlCharacters(raw).replaceAll('\r', '');
    const exited = new Promise((resolve) =>
      child.onExit(({ exitCode }) => resolve({ exitCode, screen: screen(), raw })),
    );
    return { screen, exited, type: (keys) => child.write(keys), kill: () => child.kill() };
  }

  /** Runs Temporal's own CLI against this machine's engine. */
  async temporal(...args) {
    const { address } = (await this.run(['up', '--json'])).json;
    const result = await this.exec(this.env.HANDRAIL_TEMPORAL_CLI, [...args, '--address', address]);
    if (result.failed) throw new Error(result.message);
    return result.stdout;
  }

  async dispose() {
    await this.run(['down']);
    rmSync(this.root, { recursive: true, force: true, maxRetries: 5 });
  }
}
