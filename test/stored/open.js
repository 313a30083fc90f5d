import { writeFiles } from '../support/machine.js';

/** A clone of a release's repository in a new place, with its ledger and `.handrail/`, which no state folder knows. */
export async function openRepository(machine, name, stream, files) {
  const cwd = machine.folder(name);
  const script = 'git init --initial-branch=main && git fast-import && git reset --hard';
  const imported = await machine.exec('sh', ['-c', script], { cwd, input: stream });
  if (imported.failed) throw new Error(imported.message);
  const own = Object.entries(files).filter(([path]) => path.startsWith(`${name}/.handrail/`));
  writeFiles(cwd, Object.fromEntries(own.map(([path, text]) => [path.slice(name.length + 1), text])));
  return async (line) => {
    const { exitCode, stderr, json } = await machine.run([...line.split(' '), '--json'], { cwd });
    if (exitCode !== 0) throw new Error(`handrail ${line} exited ${exitCode}:\n${stderr}${JSON.stringify(json)}`);
    return json;
  };
}
