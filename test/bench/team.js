import { StandIn } from '../github/stand-in.js';
import { Machine, writeFiles } from '../support/machine.js';
import { median, SAMPLES, succeeded, timed } from './measure.js';
import { CONFIG, createRepository, storyIds } from './repository.js';

/** Times commands about a story on another home, where `waiting` more wait at their gates. */
export async function timeTeam(machine, waiting) {
  const github = await StandIn.start(machine.folder('github'));
  const [ids, others] = [storyIds(SAMPLES + 1), storyIds(waiting, 'other')];
  const cwd = await createRepository(machine, [...ids, ...others], 10);
  const [asker, builder] = [new Machine(), new Machine()];
  const env = {
    TEMPORAL_ADDRESS: (await machine.run(['up', '--json'])).json.address,
    GITHUB_API_URL: github.api,
    GITHUB_TOKEN: github.users.maintainer.token,
  };
  const run = async (...args) => succeeded(await asker.terminal(args, { cwd, env }).exited);
  try {
    writeFiles(cwd, { '.handrail/config.toml': `publish = "github"\n[github]\nci = false\n${CONFIG}` });
    writeFiles(builder.env.HOME, { '.gitconfig': '[user]\nname = Builder\nemail = builder@example.invalid\n' });
    await machine.exec('git', ['push', github.world.repository.path, 'main'], { cwd });
    await machine.exec('git', ['remote', 'add', 'origin', github.remote], { cwd });
    github.world.refresh();
    const { key } = (await asker.run(['team', 'join', '--new', '--name', 'asker', '--no-stories', '--json'], { env }))
      .json;
    succeeded(await builder.run(['team', 'join', '--name', 'builder'], { env, input: key }));
    await run('story', 'ready', ...ids, ...others);
    if (waiting > 0) await run('build', ...others, '--on', 'any');

    const commands = ['build STORY --on any', 'status', 'logs STORY', 'ship STORY --yes', 'team list'];
    const times = commands.map(() => []);
    for (const id of ids)
      for (const [index, command] of commands.entries())
        times[index].push((await timed(() => run(...command.replace('STORY', id).split(' ')))).ms);
    return Object.fromEntries(
      commands.map((command, index) => [command, `${Math.round(median(times[index].slice(1)))} ms`]),
    );
  } finally {
    await Promise.all([asker.dispose(), builder.dispose()]);
    github.stop();
  }
}
