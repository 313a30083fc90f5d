import { recordsUnderWay, repositoryKeys } from '../../activities/state/records.ts';
import { isAtRest } from '../../model/status.ts';
import { counted } from '../../model/text.ts';
import { stopEngine } from '../../workers/lifecycle.ts';
import type { Result } from '../output.ts';

export default async function down(): Promise<Result> {
  const stopped = await stopEngine();
  const underWay = repositoryKeys()
    .flatMap(recordsUnderWay)
    .filter((record) => !isAtRest(record)).length;
  const rest =
    underWay > 0
      ? `\n${counted(underWay, 'story is', 'stories are')} under way. Live runs finish by themselves, and the rest waits for: handrail up`
      : '';
  return {
    json: { stopped, underWay },
    text: `${stopped ? 'The engine is stopped.' : 'The engine was not running.'}${rest}`,
  };
}
