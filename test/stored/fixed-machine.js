import { mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { Machine, writeFiles } from '../support/machine.js';
import { projectRoot } from '../support/temporal.js';

/** Where every release's files lie. Records hold absolute paths, and workflow ids a hash of one. */
export const DISK = '/stored';

/** A machine whose programs see its disk at `DISK`, and nothing in their own paths or host name that differs between machines. */
export class FixedMachine {
  #host = new Machine();
  /** The disk, as seen from outside. */
  disk = this.#host.folder('disk');
  #bubblewrap = [
    process.env.HANDRAIL_TEST_BWRAP,
    ...readdirSync('/').flatMap((name) => ['--dev-bind-try', `/${name}`, `/${name}`]),
    ...['--bind', this.disk, DISK, '--ro-bind', this.#host.bin, '/programs/bin'],
    ...['--ro-bind', projectRoot, '/programs/handrail'],
    ...['--ro-bind', process.env.HANDRAIL_TEMPORAL_CLI, '/programs/temporal'],
    ...['--unshare-uts', '--hostname', 'recorder'],
    ...['sh', '-c', 'cd "$FOLDER" && exec "$@"', 'sh'],
  ];

  constructor() {
    for (const name of ['home', 'tmp']) mkdirSync(join(this.disk, name));
    this.#host.command = [...this.#bubblewrap, 'node', '/programs/handrail/dist/handrail.cjs'];
    this.env = Object.assign(this.#host.env, {
      PATH: `${DISK}/bin:/programs/bin`,
      HOME: `${DISK}/home`,
      TMPDIR: `${DISK}/tmp`,
      HANDRAIL_HOME: `${DISK}/state`,
      HANDRAIL_TEMPORAL_CLI: '/programs/temporal',
      SCRIPTS: `${DISK}/scripts`,
      FOLDER: DISK,
      TZ: 'UTC',
    });
  }

  write = (files) => writeFiles(this.disk, files);

  /** The commands that a person has in a folder of the disk. */
  in(folder, variables) {
    const options = { env: { FOLDER: join(DISK, folder), ...variables } };
    const [bwrap, ...mounts] = this.#bubblewrap;
    const git = async (...args) => succeeded(await this.#host.exec(bwrap, [...mounts, 'git', ...args], options)).stdout;
    return {
      git,
      write: (files) => writeFiles(join(this.disk, folder), files),
      start: (args) => this.#host.start(args, options),
      terminal: (args) => this.#host.terminal(args, options),
      json: async (...args) => JSON.parse(succeeded(await this.#host.start([...args, '--json'], options)).stdout),
    };
  }

  dispose = () => this.#host.dispose();
}

function succeeded(result) {
  if (result.failed) throw new Error(result.message);
  return result;
}
