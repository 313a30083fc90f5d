import { Option } from 'commander';
import { collect, type Declaring, delegating, detaching } from './declare.ts';

export function declareWork({ program, add }: Declaring): void {
  program.commandsGroup('Start work:');
  detaching(
    delegating(
      add(
        'build [story...]',
        'build Ready stories or GitHub issues, and follow them until they rest',
        () => import('../commands/build.ts'),
        [
          'build slug-digits',
          'build slug-digits --delegate cursor',
          'build slug-digits --delegate codex --local',
          'build --goal "slug() keeps digits"',
          'build 12',
          'build slug-digits --gated',
          'build 12 13 14 --on any',
          'build slug-digits --pipeline forge',
        ],
      )
        .option('--gated', 'plan first, and ask you at the plan and before the push')
        .option('--on <home>', "send it to a teammate's home, or to any that has room")
        .option('--goal <text>', 'draft a story from this goal, freeze it and build it')
        .addOption(
          new Option(
            '--pipeline <name>',
            'one builder, or five test-first stages (default: by its complexity)',
          ).choices(['single', 'forge']),
        ),
    ),
  ).option('-y, --yes', 'do not ask about drafted criteria');

  add('next', 'propose what to do; you pick, and each step is gated', () => import('../commands/next.ts'), ['next']);
  add('repair', 'have an agent make a check pass, without touching the tests', () => import('../commands/repair.ts'), [
    'repair --check "npm test" --apply',
    'repair --check "pytest -x" --max 3 --allow tests/conftest.py',
  ])
    .option('--check <command>', 'the command that must pass')
    .option('--agent <name>', 'who repairs (default: the builder)')
    .option('--max <attempts>', 'how many attempts it gets', '5')
    .option('--allow <glob>', 'protected files that it may change; repeat for more', collect, [])
    .option('--apply', 'if it passes, bring the change into your files');
  detaching(
    delegating(
      add(
        'epic <file>',
        'turn an objective into stories, and build them on one branch',
        () => import('../commands/epic.ts'),
        ['epic .handrail/stories/checkout.md'],
      ),
    ),
  );
}
