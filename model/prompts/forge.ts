// Each stage's prompt holds what Handrail has verified, and nothing of another stage's chat.
import { MOST_SLICES, type SlicePlan } from '../forge/plan.ts';
import type { Forge } from '../forge/state.ts';
import type { Terms } from '../terms.ts';
import { fenced } from '../text.ts';
import {
  CODE_RULES,
  prompt,
  quotedChecks,
  quotedEpic,
  quotedFileList,
  quotedGuidance,
  quotedStory,
  READER_RULE,
  WORKTREE_RULES,
} from './story.ts';

const NO_MARKERS = '- Leave no TODO, FIXME, XXX or HACK marker.';

interface Work {
  notes: readonly string[];
  slices: readonly SlicePlan[];
  feedback?: string;
}

export function indexPrompt({ story }: Terms, reader: 'planner' | 'reviewer'): string {
  return prompt([
    '# Index the code for this story',
    `You make an index for the ${reader}, who will read only what you point to. ${READER_RULE}`,
    ...quotedStory(story, []),
    '## Your reply',
    'List up to 40 places that bear on the story: definitions, their callers, and the tests nearest to them. Do not judge or plan. End with one JSON object:',
    '{"entries": [{"file": <path from the root>, "line": <number>, "note": <what is there, in a few words>}]}',
  ]);
}

export function planPrompt(
  { story, config, guidance, epic }: Terms,
  notes: readonly string[],
  { index = '', slices, replan }: Forge,
): string {
  return prompt([
    '# Plan the tests for this story',
    `You are the test planner. ${READER_RULE} Others will write the tests from your list alone, and then the code.`,
    ...quotedStory(story, notes),
    ...quotedEpic(epic),
    ...(story.files ? ['## Files', 'Only these may change, test files included.', fenced(story.files.join('\n'))] : []),
    '## Checks',
    'Put the tests where these commands find them, in files that hold only tests.',
    quotedChecks(config),
    ...quotedIndex(index),
    ...(replan
      ? ['## Why you are planning again', 'These slices of the last plan could not be built:', fenced(replan)]
      : []),
    ...(slices.length > 0
      ? [
          `These are kept, so plan only the rest: ${slices.map(({ plan }) => plan.name).join(', ')}`,
          ...quotedPlan(slices.map(({ plan }) => plan)),
        ]
      : []),
    ...quotedGuidance(guidance),
    '## Your reply',
    [
      '- List the tests in order, simplest first, with the edge cases. Every criterion needs one.',
      '- Each test must fail without this story. Leave out any that would pass without it.',
      "- A test's name is unique, and is exactly what the runner will report: a function's name for pytest, a plain title without quotes or placeholders elsewhere.",
      '- Give the signature of everything that the tests call and that does not exist yet.',
      `- Cut the work into at most ${MOST_SLICES} slices. Those that do not depend on each other are built at once, so give them different files. A small story is one slice.`,
      '- Lines of an existing test may be changed only in the files under "revises". Name one only if the story changes what it expects.',
    ].join('\n'),
    'End with one JSON object:',
    `{"type": "feat" | "fix" | "perf" | "refactor",
 "slices": [{"name": <a few words>, "depends_on": [<name of a slice>],
   "signatures": [{"file": <path>, "signature": <text>}],
   "tests": [{"name": <text>, "file": <path>, "criteria": [<number>], "checks": <input and expected result>}],
   "revises": [<path>]}]}`,
  ]);
}

export function testsPrompt({ story, config, guidance }: Terms, { notes, slices, feedback }: Work): string {
  return prompt([
    '# Write these tests',
    'You are the test author. You work unattended in a git worktree, which is the current folder. Someone else will write the code.',
    ...quotedStory(story, notes),
    ...quotedPlan(slices),
    '## Checks',
    'Handrail runs these on your tests with none of the story implemented. Each test must fail there, on an assertion or on one of the signatures being missing. Then the tests are frozen.',
    quotedChecks(config),
    '## Rules',
    [
      '- Give each test exactly its name, written out in its file. Write out what it expects: a snapshot that is not recorded can never pass.',
      "- Change only test files. Write no stub, and leave the runner's configuration, conftest.py and the manifest alone.",
      '- Only add to existing tests, except in a file that the list revises or that a note names. Skip none, and single none out.',
      NO_MARKERS,
      ...WORKTREE_RULES,
    ].join('\n'),
    ...quotedGuidance(guidance),
    ...followUp(feedback),
  ]);
}

export function implementPrompt({ story, config, guidance, epic }: Terms, { notes, slices, feedback }: Work): string {
  return prompt([
    '# Make these tests pass',
    'You are the implementer. You work unattended in a git worktree, which is the current folder. The tests are written and frozen. Build what they cover; other slices of the story are built elsewhere.',
    ...quotedStory(story, notes),
    ...quotedEpic(epic),
    ...quotedPlan(slices),
    '## Files',
    ...quotedFileList(story.files),
    '## Checks',
    'Handrail commits what you leave and runs these itself, in a clean worktree without ignored files. Run them before you finish.',
    quotedChecks(config),
    '## Rules',
    [...CODE_RULES, NO_MARKERS, ...WORKTREE_RULES].join('\n'),
    ...quotedGuidance(guidance),
    ...followUp(feedback),
    '## Your reply',
    'End it with a section headed `## What I proved`: what you ran and what you saw. If a test is wrong, say so there.',
  ]);
}

/** What the reviewer of a Forge story is told beside the usual. */
export function aboutForge(slices: readonly SlicePlan[], index: string): string[] {
  return [
    ...quotedPlan(slices),
    'One agent wrote these tests, and another then wrote the code without leave to change them. Ask: do the tests really exercise each criterion? Is the code fitted to their inputs? Is an edge case missed?',
    'Give each finding a "stage": "tests" if the test author must act on it, or "code" if the implementer must.',
    ...quotedIndex(index),
  ];
}

function quotedPlan(slices: readonly SlicePlan[]): string[] {
  const signatures = slices.flatMap((slice) => slice.signatures).map(({ file, signature }) => `${file}: ${signature}`);
  const tests = slices.flatMap(({ tests, revises }) => [
    ...tests.map(
      ({ name, file, criteria, checks }) =>
        `${file}: ${name}\n  ${checks} (criteria: ${criteria.join(', ') || 'none'})`,
    ),
    ...revises.map((file) => `${file}: revise what the story makes wrong`),
  ]);
  return [
    '## The test list',
    fenced(tests.join('\n')),
    ...(signatures.length > 0 ? ['## Signatures', fenced(signatures.join('\n'))] : []),
  ];
}

const quotedIndex = (index: string) => (index ? ['## Where to look', fenced(index)] : []);

const followUp = (feedback: string | undefined) =>
  feedback
    ? ['## Why you are running', 'Earlier work is in the worktree. It came back for this reason.', feedback]
    : [];
