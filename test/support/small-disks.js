import { once } from 'node:events';
import { mkdtempSync, rmSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';
import { Machine } from './machine.js';

const DISK_BYTES = 96 * 1024 * 1024;

/**
 * A machine whose state folder and projects each lie on a small disk. Only bubblewrap may mount one without root, so
 * its commands run in there, where not even root can write a read-only file. The test reaches the disks through /proc.
 */
export class SmallMachine extends Machine {
  #disks = { state: super.folder('state disk'), projects: super.folder('project disk') };
  #inside;
  #seenAt;
  #replies = new Map();

  async boot() {
    const mounts = Object.values(this.#disks).flatMap((disk) => ['--size', `${DISK_BYTES}`, '--tmpfs', disk]);
    const relay = [process.execPath, fileURLToPath(new URL('small-disks-relay.js', import.meta.url))];
    const options = { ipc: true, serialization: 'json', env: { TMPDIR: this.root }, stderr: 'inherit' };
    const args = ['--dev-bind', '/', '/', '--cap-drop', 'ALL', ...mounts, ...relay];
    this.#inside = execa(process.env.HANDRAIL_TEST_BWRAP, args, options);
    const [pid] = await once(this.#inside.nodeChildProcess, 'message');
    this.#inside.nodeChildProcess.on('message', ({ id, result }) => this.#replies.get(id)(result));
    this.#seenAt = `/proc/${pid}/root`;
    this.env.HANDRAIL_HOME = join(this.#disks.state, 'state folder');
  }

  /** A path of this machine's, as the test must write it. */
  seen = (path) => join(this.#seenAt, path);

  folder(name) {
    if (name !== 'a project') return super.folder(name);
    return mkdtempSync(this.seen(join(this.#disks.projects, `${name}-`)));
  }

  #ask(method, args, options) {
    const id = this.#replies.size;
    this.#inside.nodeChildProcess.send({ id, method, args, options: { cwd: this.root, ...options }, env: this.env });
    return new Promise((resolve) => this.#replies.set(id, resolve));
  }

  exec = (program, args, options) => this.#ask('exec', [program, args], options);
  terminal = (args, options) => ({ exited: this.#ask('terminal', [args], options) });

  fill(disk, leaving = 0) {
    try {
      writeFileSync(this.#filler(disk), Buffer.alloc(DISK_BYTES));
    } catch (error) {
      if (error.code !== 'ENOSPC') throw error;
    }
    truncateSync(this.#filler(disk), statSync(this.#filler(disk)).size - leaving);
  }

  free = (disk) => rmSync(this.#filler(disk), { force: true });
  #filler = (disk) => this.seen(join(this.#disks[disk], 'filler'));

  async dispose() {
    await this.run(['down']);
    this.#inside.nodeChildProcess.disconnect();
    await this.#inside;
    rmSync(this.root, { recursive: true, force: true });
  }
}
