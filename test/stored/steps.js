import { equal, ok } from 'node:assert/strict';
import { PATIENCE_MS, until } from '../support/until.js';

/**
 * Does what a person would in a repository, a step at a time. Steps are data, so that a release can keep its own:
 * `run` a command on a terminal, `write` files, wait `until` a command's JSON has some `fields`, or `show` a file in git.
 */
export async function takeSteps(place, steps) {
  for (const step of steps) {
    if (step.run) await run(place, step);
    else if (step.write) place.write(step.write);
    else if (step.until) await until(JSON.stringify(step), () => hasFields(place, step), 200);
    else equal(await place.git('show', step.show), step.text, `${step.show} is not "${step.text}"`);
  }
}

async function run(place, { run: args, exit = 0, confirm }) {
  const began = Date.now();
  const terminal = place.terminal(args);
  if (confirm) {
    await until(`the question "${confirm}"`, () => terminal.screen().includes(confirm), 20);
    terminal.type('y');
  }
  const giveUp = setTimeout(terminal.kill, PATIENCE_MS);
  const { exitCode, screen } = await terminal.exited.finally(() => clearTimeout(giveUp));
  ok(
    exitCode === exit && Date.now() - began < PATIENCE_MS,
    `handrail ${args.join(' ')} exited ${exitCode}:\n${screen}`,
  );
}

async function hasFields(place, { until: args, among, fields }) {
  const json = JSON.parse((await place.start([...args, '--json'])).stdout);
  const found = [among ? json[among] : json].flat();
  return found.some((each) => Object.entries(fields).every(([name, value]) => each[name] === value));
}
