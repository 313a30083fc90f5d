import type { Declaring } from './declare.ts';

export function declareWatching({ program, add }: Declaring): void {
  program.commandsGroup('Watch:');
  add('status [story]', 'show where stories stand', () => import('../commands/status.ts'), [
    'status',
    'status slug-digits --json',
    'status --digest',
  ])
    .option('--digest', 'what waits, what shipped and what it cost, since the last weekday')
    .option('--work', 'look at GitHub now, and list the stories with a failed check');
  add('inbox', 'list what waits for you; on a terminal, read and decide', () => import('../commands/inbox.ts'), [
    'inbox',
    'inbox --json',
  ]).option('--clear', "drop the loops' reports once they are shown");
  add('logs <story>', "print what a story's agents and checks did", () => import('../commands/logs.ts'), [
    'logs slug-digits',
    'logs slug-digits -f',
  ]).option('-f, --follow', 'go on until the story rests');
  add('ui [story]', 'open the history of the work in a browser', () => import('../commands/ui.ts'), ['ui slug-digits']);
}
