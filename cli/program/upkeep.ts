import { Argument, Option } from 'commander';
import { INTAKE } from '../../model/loops/names.ts';
import { VIEW_NAMES } from '../../model/measure/names.ts';
import { asking, type Declaring } from './declare.ts';

export function declareUpkeep({ program, add }: Declaring): void {
  program.commandsGroup('Upkeep:');
  asking(
    add('init', 'write .handrail/config.toml for this repository', () => import('../commands/init.ts'), [
      'init',
      'init --yes',
    ]),
  );
  add('doctor', 'say what is missing, and how to get it', () => import('../commands/doctor.ts'), [
    'doctor',
    'doctor --checks',
  ]).option('--checks', 'also run set-up and the checks, in the sandbox');
  add('demo', 'watch a scripted agent be caught and corrected', () => import('../commands/demo.ts'), ['demo']);
  add('up', 'start the engine in the background', () => import('../commands/up.ts'), ['up', 'up --at-login']).option(
    '--at-login',
    'also start it at each login, so that loops outlive a reboot',
  );
  add('down', 'stop the engine; stories go on at its next start', () => import('../commands/down.ts'), [
    'down',
    'down --at-login',
  ]).option('--at-login', 'also stop starting it at login');
  add('worker', 'run the worker in the foreground', () => import('../commands/worker.ts'), [
    'worker',
    'worker --webhook 8787',
  ]).option('--webhook <port>', "take GitHub's webhooks on this port, or HOST:PORT");
  add(
    'sync',
    'look at the pull requests now, and share the ledger with the remote',
    () => import('../commands/sync.ts'),
    ['sync'],
  );
  add('gc', 'remove worktrees, branches and logs that hold no work', () => import('../commands/gc.ts'), [
    'gc',
    'gc --upkeep',
  ]).option('--upkeep', 'also list what doctor finds wrong, and stale Ready stories');
  add('triage [issue]', 'list the open issues that wait to be classed', () => import('../commands/triage.ts'), [
    'triage',
  ]).option('--label <name>', 'the label that marks them', INTAKE);
  add('measure', 'compute figures from the ledger', () => import('../commands/measure.ts'), [
    'measure',
    'measure --view seats --days 90',
  ])
    .addOption(new Option('--view <name>', 'what to show').choices(VIEW_NAMES).default('summary'))
    .option('--days <number>', "how far back to look (default: the view's own)");
  add('schema', 'print the JSON Schema of a file, for editors', () => import('../commands/schema.ts'), [
    'schema config',
  ]).addArgument(new Argument('<file>', 'which kind').choices(['config', 'loop']));
  add(
    'completion',
    'print a script that completes commands, stories and loops',
    () => import('../commands/completion.ts'),
    ['completion bash', 'completion fish > ~/.config/fish/completions/handrail.fish'],
  ).addArgument(new Argument('<shell>', 'yours').choices(['bash', 'zsh', 'fish']));
  add('complete [word...]', '', () => import('../commands/complete.ts'), ['complete -- story re']);
}
