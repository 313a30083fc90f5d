import type { Command } from 'commander';
import { isAway, type RunEntry } from '../../model/record.ts';
import { isAtRest } from '../../model/status.ts';
import { inert } from '../../model/text.ts';
import { follow } from '../follow.ts';
import { handedOff } from '../handed-off.ts';
import { paint, type Result } from '../output.ts';
import { givenLog, logsOf, type RunLog } from '../run-logs.ts';

export default async function logs(name: string, flags: { follow?: boolean }, command: Command): Promise<Result> {
  const first = await handedOff(name, 'anywhere');
  const isJson = command.optsWithGlobals().json === true;
  const runs = new Map<string, () => Iterable<string>>();
  const collected = new Map<string, RunEntry & { folder: string | null; lines: string[] }>();

  const show = ({ run, folder, open }: RunLog) => {
    if (!runs.has(run.name)) {
      runs.set(run.name, open());
      if (!isJson)
        process.stdout.write(`${paint('bold', `── round ${run.name.replace(/^(\d+).*/, '$1')}: ${run.label}`)}\n`);
    }
    const lines = [...(runs.get(run.name)?.() ?? [])].map(inert);
    if (isJson)
      collected.set(run.name, { ...run, folder, lines: (collected.get(run.name)?.lines ?? []).concat(lines) });
    else if (lines.length > 0) process.stdout.write(`${lines.join('\n')}\n`);
  };
  if (isAway(first)) {
    if (flags.follow) await follow([first]);
    const { about, askHome } = await import('../team/ask.ts');
    for (const log of await askHome(first.home, 'logs', about(first))) show(givenLog(log));
  } else {
    await follow([first], {
      until: (record) => !flags.follow || isAtRest(record),
      onChange: (records) => records.flatMap(logsOf).forEach(show),
    });
  }
  return { json: [...collected.values()], text: runs.size === 0 ? `${first.story} has no logs.` : '' };
}
