import { collect, type Declaring } from './declare.ts';

export function declareTeam({ program, add }: Declaring): void {
  program.commandsGroup('Team:');
  const team = program.command('team').description('share stories and gates with other homes on a cluster');
  add(
    'join',
    'enrol this home, with the key from HANDRAIL_TEAM_KEY or stdin; run it again to renew its variables',
    () => import('../commands/team-join.ts'),
    ['team join --new --name ann --no-stories', 'team join --name builder-1 --env DATABASE_URL < team.key'],
    team,
  )
    .option('--new', 'begin a team, and print its key')
    .option('--name <name>', "what teammates call this home (default: the machine's name)")
    .option('--stories', "take teammates' stories (default, at first)")
    .option('--no-stories', 'only see and decide them')
    .option('--env <name>', "a further variable that stories' configs may pass on; repeat for more", collect, []);
  add('list', 'list the homes, and say which answer', () => import('../commands/team-list.ts'), ['team list'], team);
  add('key', "print the team's key", () => import('../commands/team-key.ts'), ['team key > team.key'], team);
  add(
    'leave [home]',
    'take this home off the team, or one that is gone',
    () => import('../commands/team-leave.ts'),
    ['team leave', 'team leave builder-1'],
    team,
  );
  add('serve', '', () => import('../commands/team-serve.ts'), ['team serve'], team);
}
