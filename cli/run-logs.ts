import { existsSync } from 'node:fs';
import { adapters } from '../activities/agents/adapters.ts';
import { runFolder } from '../activities/runner/job.ts';
import { lineReader } from '../activities/runner/line-reader.ts';
import { failureOf, type RunExit, runFiles } from '../activities/runner/run-folder.ts';
import { readJson } from '../activities/state/files.ts';
import { handOffFolder } from '../activities/state/records.ts';
import type { AgentEvent } from '../model/agent.ts';
import { type RunEntry, refOf, type StoryRecord } from '../model/record.ts';
import { clip, oneLine } from '../model/text.ts';

const MOST_SENT_CHARACTERS = 1_000_000;

export interface RunLog {
  run: RunEntry;
  folder: string | null;
  /** Returns a function that yields the lines that are new since its last call. */
  open(): () => Iterable<string>;
}

export const givenLog = ({ lines, ...run }: RunEntry & { lines: string[] }): RunLog => ({
  run,
  folder: null,
  open: () => () => lines.splice(0),
});

export function logsOf(record: StoryRecord): RunLog[] {
  return withFailuresInCi(record).flatMap(({ lines, ...run }) => {
    if (lines) return givenLog({ ...run, lines });
    const folder = runFolder(handOffFolder(refOf(record)), run.name);
    return existsSync(folder) ? { run, folder, open: () => readerOf(run, folder) } : [];
  });
}

/** The end of each log, as much as can be sent to a teammate. */
export function lastLogs(record: StoryRecord): (RunEntry & { lines: string[] })[] {
  const logs = logsOf(record);
  const share = Math.floor(MOST_SENT_CHARACTERS / logs.length);
  return logs.map(({ run, open }) => {
    const text = [...open()()].map((line) => clip(line, 2000)).join('\n');
    return { ...run, lines: (text.length > share ? `…${text.slice(-share)}` : text).split('\n') };
  });
}

/** The story's runs, with what CI reported before those of the next round. */
function withFailuresInCi({ runs, rounds }: StoryRecord): (RunEntry & { lines?: string[] })[] {
  const all: (RunEntry & { lines?: string[] })[] = [...runs];
  for (const [index, { setback }] of rounds.entries()) {
    if (!setback?.feedback || !['ci', 'ci-unsettled'].includes(setback.cause)) continue;
    const next = all.findIndex(({ name }) => Number.parseInt(name, 10) > index + 1);
    all.splice(next === -1 ? all.length : next, 0, {
      name: `${index + 1}-ci`,
      label: 'CI',
      lines: setback.feedback.split('\n'),
    });
  }
  return all;
}

/** Returns a function that yields what the run has added since the last call, as a person would read it. */
function readerOf({ agent }: RunEntry, folder: string): () => Generator<string> {
  const files = runFiles(folder);
  const stdout = lineReader(files.stdout);
  const stderr = lineReader(files.stderr);
  const cloud = lineReader(files.cloud);
  let isOver = false;
  return function* () {
    if (agent?.mode === 'cloud') {
      for (const line of stdout(false)) yield* adapters[agent.kind].parseLine(line).flatMap(describe);
      yield* cloud(false);
      return;
    }
    if (isOver) return;
    const exit = readJson<RunExit>(files.exit);
    isOver = exit !== undefined;
    for (const line of stdout(isOver)) yield* agent ? adapters[agent.kind].parseLine(line).flatMap(describe) : [line];
    yield* stderr(isOver);
    if (exit) yield `[${failureOf(exit) ?? 'exit 0'}]`;
  };
}

function describe(event: AgentEvent): string[] {
  if (event.type === 'text') return [event.text];
  if (event.type === 'action') return [`→ ${oneLine(event.text, 400)}`];
  if (event.type === 'denial') return [`Denied: ${oneLine(event.text, 400)}`];
  return event.type === 'failure' ? [`Failed: ${event.text}`] : [];
}
