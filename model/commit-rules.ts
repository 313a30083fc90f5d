import { outputToShow } from './check.ts';
import { hasHooks } from './git-hooks.ts';
import { defused } from './github/defuse.ts';
import type { StoryRecord } from './record.ts';
import type { Round, Setback } from './round.ts';
import { ignoredWords } from './rules.ts';
import { outsideFileList, unlistedWorkflows } from './scope.ts';
import type { Terms } from './terms.ts';
import { fenced, listed, oneLine } from './text.ts';

interface Facts {
  rounds: readonly Round[];
  /** Every path that the branch changes. */
  paths: readonly string[];
  fileList: readonly string[] | null;
  /** The part of the change that the builder answers for, and what it is measured from. */
  own: { paths: readonly string[]; since: string };
  isPushed: boolean;
  withMarkers: readonly string[];
  inSubmodules: readonly string[];
}

const quoted = (names: readonly string[]) => fenced(names.slice(0, 100).join('\n'));

/** Why the current round's commit is not worth checking, if it is not. */
export function commitSetback({
  rounds,
  paths,
  fileList,
  own,
  isPushed,
  withMarkers,
  inSubmodules,
}: Facts): Setback | undefined {
  const round = rounds.at(-1);
  if (inSubmodules.length > 0) {
    return {
      cause: 'scope',
      summary: `the change has edits inside a submodule, which must be made in its own repository, or put back: ${listed(inSubmodules)}`,
      feedback: `These files are inside a submodule, which is another repository, so they cannot be part of this story. Put them back, and build the story without them:\n\n${quoted(inSubmodules)}`,
    };
  }
  if (paths.length === 0) {
    const denials = round?.built?.denials ?? [];
    return {
      cause: 'empty',
      summary: round?.built
        ? `the builder changed nothing${denials.length > 0 ? ` (it was denied: ${listed(denials, 2)})` : ''}`
        : 'the branch changes nothing',
      feedback:
        'The branch has no change from the base, so the story is not built. Files that git ignores do not count.',
    };
  }
  const hook = hookSetback(round?.hooks, round?.submission !== undefined);
  if (hook) return hook;
  const ignored = ignoredWords(rounds);
  if (ignored) return { cause: 'unchanged', summary: `the builder changed nothing in answer to ${ignored}` };
  if (withMarkers.length > 0) return markersSetback(withMarkers);
  const outside = [
    ...new Set([...outsideFileList(own.paths, fileList), ...(isPushed ? unlistedWorkflows(own.paths, fileList) : [])]),
  ];
  if (outside.length === 0) return undefined;
  return {
    cause: 'scope',
    summary: fileList
      ? `the change goes outside the story's file list: ${listed(outside)}`
      : `the change touches CI's own files, which only a story that names them under Files may: ${listed(outside)}`,
    feedback: `These paths are ${fileList ? "outside the story's file list" : "CI's own, and the story does not list them"}. Put them back as they are in ${own.since}, and delete those that it does not have:\n\n${quoted(outside)}`,
  };
}

export function hookSetback(hooks: Round['hooks'], isChat = false): Setback | undefined {
  const hook = hooks?.failed;
  if (!hook) return undefined;
  const advice =
    hook.name === 'commit-msg'
      ? [
          'The message was:',
          fenced(hooks.message),
          `To choose another, put a line \`Commit message: <subject>\` in ${isChat ? 'the note of `handrail story advance --note`' : 'your reply'}.`,
        ]
      : [
          isChat
            ? '`story check` runs no hooks, so run this one yourself. Anything that it changed here is not in your checkout.'
            : 'What it changed in the files has been kept.',
        ];
  const lines = hook.tail.match(/^.*(?:✖|error|fail).*$/gim) ?? hook.tail.trim().split('\n');
  return {
    cause: 'hook',
    // Of a long output that names no error, any one line would mislead.
    summary: `the ${hook.name} hook failed (${(lines.length <= 3 && oneLine(lines.join(' '), 200)) || hook.failure})`,
    output: outputToShow(hook),
    feedback: [
      `The repository's ${hook.name} hook failed (${hook.failure}). The end of its output:`,
      fenced(hook.tail),
      ...advice,
    ].join('\n\n'),
  };
}

export function markersSetback(withMarkers: readonly string[]): Setback {
  return {
    cause: 'markers',
    summary: `conflict markers remain in ${listed(withMarkers)}`,
    feedback: `These files still hold conflict markers. Resolve them:\n\n${quoted(withMarkers)}`,
  };
}

export function secretSetback(leaks: readonly { path: string; line: number; what: string }[]): Setback {
  const places = leaks.map(({ path, line, what }) => `${oneLine(path)}:${line}: ${what}`);
  return {
    cause: 'secret',
    summary: `the change holds a secret, and is not committed: ${listed(places, 3)}`,
    feedback: `Your change holds what looks like a secret, so it was not committed. Take these out, or read them from the environment:\n\n${fenced(places.join('\n'))}`,
  };
}

/** The story's title, unless another subject was needed to satisfy a commit-msg hook. */
export function commitSubject(record: StoryRecord, subject = chosenSubject(record)): string {
  return record.github ? defused(subject) : subject;
}

function chosenSubject({ rounds, title, forge }: StoryRecord): string {
  const usual = forge ? conventional(forge.type ?? 'feat', title) : title;
  // The first that passed stays, since a follow-up's would describe only its own part, unless the hook has refused it since.
  const passed = rounds.findIndex(({ hooks }) => hooks && !hooks.failed);
  const stays = passed !== -1 && !rounds.slice(passed + 1).some(({ hooks }) => hooks?.failed?.name === 'commit-msg');
  const offers = stays ? rounds.slice(0, passed + 1) : rounds;
  return offers.flatMap(({ built, hooks }) => hooks?.subject ?? built?.subject ?? []).at(-1) ?? usual;
}

/** What most commit-msg hooks want, so that no follow-up is spent on a message of Handrail's own. */
export function conventionalSubject(record: StoryRecord): string {
  const subject = chosenSubject(record);
  return conventional(/^fix(?:es|ed)?\b/i.test(subject) ? 'fix' : 'feat', subject);
}

/** A subject in the form of Conventional Commits. */
export function conventional(type: string, text: string): string {
  if (/^[a-z]+(?:\([^)]*\))?!?: /.test(text)) return text;
  return oneLine(
    `${type}: ${text.replace(/^\p{Lu}(?!\S*\p{Lu})/u, (letter) => letter.toLowerCase()).replace(/\.$/, '')}`,
    100,
  );
}

export function squashBody({ story, github, epic }: StoryRecord): string {
  const parts = epic?.members.length ? `${epic.members.map((member) => `- ${member.story}\n`).join('')}\n` : '';
  return `${parts}Story: ${github?.issue ? `#${story}` : story}\n`;
}

export function commitMessage(record: StoryRecord, subject?: string): string {
  return commitSubject(record, subject) + (record.rounds.length === 1 ? '' : `\n\nRound ${record.rounds.length}.`);
}

/** The step that follows the builder's. */
export function towardCommit({ hooks }: Terms): 'hooks' | 'commit' {
  return hasHooks(hooks) ? 'hooks' : 'commit';
}

/** For `git log`: the commits with which stories shipped. */
export const SHIPPED_COMMITS = '--grep=^Story: ';
