import { besideNode, median, SAMPLES, succeeded, timed } from './measure.js';
import { createRepository, storyIds } from './repository.js';

const REPEATABLE =
  `--help, story list, story list --next, story show s0, story ready s0, story check, status, status s0, status --digest,
  inbox, logs s0, ui s0 --json, build s0, up, doctor, gc, measure, loops check, loops next digest, loops list, loops run digest,
  loops history digest, env show, env apply, env status, hosts whoami, wiki inject tests`.split(/,\s+/);

/** Each leaves things as the next needs them. */
const IN_TURN =
  `story ready STORY OTHER, build STORY, reject STORY --note again --yes, retry STORY --mine --yes, ship STORY --yes,
  story activate OTHER, story brief, story ask Why? , story answer Because, story deactivate, cancel OTHER, story new new-STORY,
  story propose idea-STORY, halt, resume --yes, loops pause digest, loops resume digest --yes, loops apply --yes,
  hosts install claude, hosts render claude, hosts uninstall claude, wiki capture STORY Lesson, down, demo`.split(
    / ?,\s+/,
  );

/** Times the commands, with `count` Ready stories and one built. */
export async function timeCommands(machine, count) {
  const ids = storyIds(count);
  const cwd = await createRepository(
    machine,
    [...ids, ...storyIds(SAMPLES + 1, 't'), ...storyIds(SAMPLES + 1, 'u')],
    10,
  );
  succeeded(await machine.run(['story', 'ready', ...ids], { cwd }));
  succeeded(await machine.run(['build', 's0'], { cwd }));

  succeeded(await machine.run(['loops', 'init'], { cwd }));
  succeeded(await machine.terminal(['loops', 'apply', '--yes'], { cwd }).exited);

  succeeded(await machine.run(['env', 'apply'], { cwd }));

  const times = {};
  const run = async (command) => succeeded(await machine.run(command.split(' '), { cwd }));
  for (const command of REPEATABLE) times[command] = await besideNode(machine, () => run(command));

  const samples = new Map(IN_TURN.map((command) => [command, []]));
  for (let sample = 0; sample <= SAMPLES; sample++) {
    for (const [command, ms] of samples) {
      const args = command.replace('STORY', `t${sample}`).replace('OTHER', `u${sample}`).split(' ');
      // In a terminal, since some are for people only.
      ms.push((await timed(async () => succeeded(await machine.terminal(args, { cwd }).exited))).ms);
    }
  }
  for (const [command, ms] of samples) times[command] = `${Math.round(median(ms.slice(1)))} ms`;
  return times;
}
