import { findRepository } from '../../activities/git/repository.ts';
import { haltedSince } from '../../activities/limits/halt.ts';
import { listRuns } from '../../activities/loops/state.ts';
import { timesAfter } from '../../model/loops/cron.ts';
import { oneLine } from '../../model/text.ts';
import { OLD_CONFIG, standings } from '../loops/standing.ts';
import { indented, paint, type Result, say } from '../output.ts';
import { localTime } from '../views/local-time.ts';
import { runJson, scheduleInWords } from '../views/loops.ts';

export default async function loopsList(): Promise<Result> {
  const repository = await findRepository();
  const all = await standings(repository);
  if (haltedSince()) say('Handrail is halted, so each run ends at its guard. To go on: handrail resume');
  const loops = all.map(({ name, state, reason, loop, isLive }) => {
    const [next] = isLive && loop?.cron ? timesAfter({ cron: loop.cron, tz: loop.tz }, Date.now(), 1) : [];
    const last = listRuns({ repository: repository.key, loop: name }).at(-1);
    return {
      name,
      state,
      reason,
      schedule: loop ? scheduleInWords(loop) : null,
      next: next ? new Date(next).toISOString() : null,
      last: last ? runJson(last) : null,
    };
  });
  const isIdle = ({ state, last }: (typeof loops)[number]) => state === 'disabled' && !last;
  const idle = loops.filter(isIdle).map(({ name }) => oneLine(name));
  const entries = loops.flatMap((loop, index) => {
    if (isIdle(loop)) return [];
    const { name, state, reason, schedule, next, last } = loop;
    const tz = all[index]?.loop?.tz;
    const lines = [
      schedule,
      next && `next: ${localTime(next, tz)}`,
      last && `last: ${localTime(last.startedAt, tz)}, ${last.outcome}: ${oneLine(last.reason ?? '', 100)}`,
    ];
    return `${paint('bold', oneLine(name))}: ${state}${reason ? ` (${oneLine(reason)})` : ''}\n${indented(lines.filter(Boolean).join('\n'))}`.trimEnd();
  });
  if (idle.length > 0) entries.push(`Disabled: ${idle.join(', ')}`);
  const hint = loops.some(({ state, reason }) => state === 'stale' || state === 'missing' || reason === OLD_CONFIG)
    ? '\n\nTo make the schedules match the files: handrail loops apply'
    : '';
  return {
    json: loops,
    text: entries.join('\n') + hint || 'There are no loops yet. Write the default ones with: handrail loops init',
  };
}
