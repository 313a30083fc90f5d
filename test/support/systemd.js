import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeFiles } from './machine.js';

/** Puts a `systemctl` on the machine's PATH that notes what it is asked, and fails at the verb `refuses`. */
export function standInForSystemd(machine, { refuses = 'nothing', lingers = false } = {}) {
  const log = join(machine.root, 'systemctl.log');
  writeFiles(machine.bin, {
    systemctl: `#!/bin/sh\necho "$*" >> '${log}'\n[ "$2" != ${refuses} ] || { echo "It will not ${refuses}." >&2; exit 1; }`,
    loginctl: `#!/bin/sh\necho Linger=${lingers ? 'yes' : 'no'}`,
  });
  return { asked: () => (existsSync(log) ? readFileSync(log, 'utf8').trimEnd().split('\n') : []) };
}

/** Runs one of a unit's commands as systemd would: unquoted, and with none of a shell's variables. */
export function runAsSystemd(machine, unit, setting) {
  const line = new RegExp(`^${setting}=(.*)`, 'm').exec(readFileSync(unit, 'utf8'))[1];
  const [program, ...args] = line
    .match(/"(?:\\.|[^"])*"|\S+/g)
    .map((word) => (word.startsWith('"') ? JSON.parse(word) : word))
    .map((word) => word.replace(/%(.)|\$(\$|\{\w+\})/g, (_, a, b) => (['%', '$'].includes(a ?? b) ? (a ?? b) : '')));
  const unset = Object.fromEntries(Object.keys(machine.env).map((name) => [name, undefined]));
  return machine.exec(program, args, { env: { ...unset, HOME: machine.env.HOME, PATH: '/nowhere' } });
}
