import { recordsUnderWay, repositoryKeys } from '../../activities/state/records.ts';
import { isAtRest } from '../../model/status.ts';
import { counted, listed } from '../../model/text.ts';
import { startsAtLogin } from '../../workers/engine-state.ts';
import { stopEngine } from '../../workers/lifecycle.ts';
import type { Result } from '../output.ts';

const STARTS_AGAIN = '\nIt starts again at your next login. To end that too: handrail down --at-login';

export default async function down({ atLogin }: { atLogin?: boolean }): Promise<Result> {
  const stopped = await stopEngine();
  const login = atLogin ? await stopStartingAtLogin() : startsAtLogin() ? STARTS_AGAIN : '';
  const underWay = repositoryKeys()
    .flatMap(recordsUnderWay)
    .filter((record) => !isAtRest(record));
  const rest =
    underWay.length > 0
      ? `\n${counted(underWay.length, 'story is', 'stories are')} under way (${listed(underWay.map(({ story }) => story))}). Live runs finish by themselves, and the rest waits for: handrail up`
      : '';
  return {
    json: { stopped, underWay: underWay.length },
    text: `${stopped ? 'The engine is stopped.' : 'The engine was not running.'}${login}${rest}`,
  };
}

async function stopStartingAtLogin(): Promise<string> {
  const { removeService } = await import('../../workers/login-service.ts');
  return (await removeService()) ? '\nIt no longer starts at login.' : '\nIt was not set to start at login.';
}
