import { asking, type Declaring, delegating, detaching } from './declare.ts';

export function declareDeciding({ program, add }: Declaring): void {
  program.commandsGroup('Decide:');
  asking(
    add('ship <story>', 'squash-merge a merge-ready story', () => import('../commands/ship.ts'), ['ship slug-digits']),
  );
  detaching(
    asking(
      add('approve <story>', 'pass the gate that a story waits at', () => import('../commands/approve.ts'), [
        'approve slug-digits',
        'approve slug-digits --supersede new-decision.md',
        'approve slug-digits --code',
      ]),
    ),
  )
    .option('--supersede [file]', "replace the decision that it contradicts, with the tech lead's draft or this file")
    .option('--code', "print a signal to send from Temporal's web UI instead");
  detaching(
    asking(
      add('reject <story>', 'send your words back to the builder', () => import('../commands/reject.ts'), [
        'reject slug-digits --note "Keep underscores too"',
      ]),
    ),
  ).option('--note <text>', 'what to change');
  delegating(
    detaching(
      asking(
        add('retry <story>', 'go on with a fresh allowance of follow-ups', () => import('../commands/retry.ts'), [
          'retry slug-digits --note "The bug is in trim()"',
          'retry slug-digits --delegate codex --local',
          'retry slug-digits --mine',
        ]),
      ),
    ),
  )
    .option('--note <text>', 'advice for the builder')
    .option('--on <home>', 'where it goes if its home is gone (default: any)')
    .option('--mine', "check and review your own edits in the story's worktree");
  add(
    'opinion <story>',
    'at the push gate, have another agent read the change',
    () => import('../commands/opinion.ts'),
    ['opinion slug-digits --agent codex'],
  ).option('--agent <name>', 'who (default: one that has not seen it)');
  add('cancel <story>', 'stop a story, and keep its work on its branch', () => import('../commands/cancel.ts'), [
    'cancel slug-digits',
  ]).option('-y, --yes', 'has no effect: cancel never asks');

  add('halt', 'start no further run, in any repository', () => import('../commands/halt.ts'), ['halt']);
  asking(add('resume', 'lift a halt', () => import('../commands/resume.ts'), ['resume']));
}
