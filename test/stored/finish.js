import { restoreDisk } from './disk.js';
import { takeSteps } from './steps.js';
import { recall, startGitHub } from './stored-github.js';

/** Puts a release's disk on the machine, as after a reboot, and lets its agents go on. Returns the stand-in for GitHub. */
export async function restore(machine, release) {
  const memory = release.json('github.json');
  // A port that was free then may be taken now.
  const github = await startGitHub(machine);
  restoreDisk(machine.disk, release.folder, (text) => text.replaceAll(memory.api, github.api));
  recall(github, memory);
  machine.write({ 'scripts/go': '' });
  return github;
}

/** Takes the steps that the release gave for its waiting work, or for some of it, all at once. */
export async function finish(machine, release, names) {
  const work = Object.entries(release.json('finish.json').work).filter(([name]) => !names || names.includes(name));
  const results = await Promise.allSettled(
    work.map(([, { repository, steps }]) => takeSteps(machine.in(repository), steps)),
  );
  const failures = results.flatMap(({ reason }) => reason?.message ?? []);
  if (failures.length > 0) throw new Error(failures.join('\n\n'));
}
