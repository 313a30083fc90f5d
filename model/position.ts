import { describeRoute, routeOf } from './cloud.ts';
import type { StoryRecord } from './record.ts';
import type { Opening } from './round.ts';
import { cyclesSpent, gateKindFor } from './rules.ts';
import { currentRound, latestCommit, openGate } from './status.ts';
import type { Position } from './steps.ts';
import { oneLine, shortCommit } from './text.ts';

const OPENINGS: Record<Exclude<Opening, 'follow-up'>, string> = {
  brief: 'Hand off the story',
  reject: "Send back a person's note",
  retry: 'Try again with a fresh allowance',
  resume: 'Go on from the work as it stands',
  mine: "Take up a person's own edits",
  'base-moved': 'Merge in the base, which has moved',
  'changes-requested': "Send back a person's review",
  pushed: "Take up a person's push",
  resubmitted: 'Take up newer work from the chat',
};

export function positionOf(record: StoryRecord, now: number): Position {
  const { due } = record;
  const timeout = due === 'decide' ? openGate(record)?.timeout : undefined;
  const wait = timeout && !timeout.hasPassed ? { until: timeout.at } : (record.hold ?? record.awaiting);
  return {
    result: oneLine(record.latest, 180),
    next: due,
    label: oneLine(labelOf(record), 180),
    gate: due === 'gate' ? gateKindFor(currentRound(record)) : undefined,
    wait: wait && { ms: wait.until === undefined ? undefined : Math.max(1, Date.parse(wait.until) - now) },
  };
}

function labelOf(record: StoryRecord): string {
  const { due, story, base } = record;
  const head = shortCommit(latestCommit(record)?.head ?? '');
  const { opening, setback } = currentRound(record);
  const followUp = `Follow-up ${cyclesSpent(record)} of ${record.maxCycles}: ${record.rounds.at(-2)?.setback?.summary}`;
  const why = opening === 'follow-up' ? followUp : OPENINGS[opening];
  const builder = describeRoute(routeOf(record));
  switch (due) {
    case 'open':
      return why;
    case 'plan':
      return 'Write a plan';
    case 'vet':
      return "Read it against the project's decisions";
    case 'opinion':
      return `Ask ${record.chain?.opinionFrom} for a second opinion`;
    case 'set-up':
      return 'Set up the worktree';
    case 'build':
      // The web UI's timeline shows no summary for the step before, which is a local activity.
      return opening === 'brief' ? `${builder} builds the story` : `${why} → ${builder}`;
    case 'forge':
      return opening === 'brief' ? 'Build it test-first' : `${why} → Forge`;
    case 'lead':
      return `Ask the lead for a ${record.epic?.needs}`;
    case 'stories':
      return "Look at the epic's stories";
    case 'probe':
      return record.repair?.unchecked ? `Check attempt ${record.repair.receipts.length + 1}` : 'Check the snapshot';
    case 'mend':
      return `Attempt ${(record.repair?.receipts.length ?? 0) + 1} of ${record.repair?.max}`;
    case 'hooks':
      return "Run the repository's commit hooks";
    case 'commit':
      return `Commit to ${record.branch}`;
    case 'check':
      return `Check ${head} in a clean worktree`;
    case 'publish':
      return `Push ${head} to the pull request`;
    case 'ci':
      return `Read CI on ${head}`;
    case 'review':
      return `Review ${head}`;
    case 'gate':
      return setback && gateKindFor(currentRound(record)) !== 'ship'
        ? `Ask a person: ${setback.summary}`
        : `Ask a person at the ${gateKindFor(currentRound(record))} gate`;
    case 'decide':
      return record.gates.at(-1)?.kind === 'ship'
        ? `${head} is merge-ready. Run \`handrail ship ${story}\``
        : setback === undefined
          ? `It waits at the ${record.gates.at(-1)?.kind} gate. Run \`handrail approve ${story}\``
          : `Stuck. Run \`handrail status ${story}\``;
    case 'ship':
      return `Squash ${head} onto ${base}`;
    case 'close':
      return 'Keep the work, free the worktrees and write the ledger';
  }
}
