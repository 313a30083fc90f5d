// Usage: npm run bench -- [stories] [large] [starts] [many] [waiting] [commands] [pipelines] [github] [clouds] [hosts] [gated] [team]
import { cpus } from 'node:os';
import { Machine } from '../support/machine.js';
import { provideTools } from '../support/tools.js';
import { timeClouds } from './clouds.js';
import { timeCommands } from './commands.js';
import { timeGated } from './gated.js';
import { watchPullRequests } from './github.js';
import { timeHosts } from './hosts.js';
import { SAMPLES } from './measure.js';
import { timePipelines } from './pipelines.js';
import { againstNode, againstPeer, inLargeRepository, manyAtOnce, manyWaiting } from './targets.js';
import { timeTeam } from './team.js';

const parts = {
  stories: againstPeer,
  large: inLargeRepository,
  starts: againstNode,
  many: manyAtOnce,
  waiting: manyWaiting,

  commands: (machine) => atSizes(machine, timeCommands, { '1 story': 1, '1,000 stories': 1000 }),
  pipelines: (machine) => atSizes(machine, timePipelines, { '10 files': 10, '5,000 files': 5000 }),

  team: (machine) => atSizes(machine, timeTeam, { 'none waiting': 0, '50 waiting': 50 }),
  github: watchPullRequests,
  hosts: (machine) =>
    atSizes(machine, timeHosts, { small: { stories: 1, files: 10 }, large: { stories: 1000, files: 5000 } }),
  gated: (machine) =>
    atSizes(machine, timeGated, {
      small: { stories: 1, files: 10, decisions: 1 },
      large: { stories: 1000, files: 5000, decisions: 300 },
    }),
  clouds: (machine) => atSizes(machine, timeClouds, { '10 files': 10, '5,000 files': 5000 }),
};

async function atSizes(machine, time, sizes) {
  const rows = {};
  for (const [column, size] of Object.entries(sizes))
    for (const [name, value] of Object.entries(await time(machine, size)))
      rows[name] = { ...rows[name], [column]: value };
  return rows;
}

await provideTools();
console.log(`${cpus().length} cores (${cpus()[0].model}), Node ${process.version}. Medians of ${SAMPLES}.`);
for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(parts)) {
  const machine = new Machine();
  try {
    console.table(await parts[name](machine));
  } finally {
    await machine.dispose();
  }
}
