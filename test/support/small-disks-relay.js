// Runs the commands of a `SmallMachine` where its disks are mounted.
import { Machine } from './machine.js';

const machine = new Machine();

process.on('message', async ({ id, method, args, options, env }) => {
  machine.env = env;
  const started = machine[method](...args, options);
  const { exitCode, stdout, stderr, screen, failed, message } = await (started.exited ?? started);
  process.send({ id, result: { exitCode, stdout, stderr, screen, failed, message } });
});
process.send(process.pid);
