import { ensureEngine } from '../../workers/engine.ts';
import type { Engine } from '../../workers/engine-state.ts';
import { type Result, say } from '../output.ts';

const LINGER =
  'systemd stops it, with its live runs, when you log out. To have it run from boot instead: loginctl enable-linger';

export default async function up({ atLogin }: { atLogin?: boolean }): Promise<Result> {
  if (!atLogin) {
    const engine = await ensureEngine(say);
    return { json: engine, text: describe(engine) };
  }
  const { installService, endsAtLogout, serviceFile } = await import('../../workers/login-service.ts');
  const engine = await installService(say);
  const lines = [
    describe(engine),
    `It starts at each login, by ${serviceFile}`,
    ...((await endsAtLogout()) ? [LINGER] : []),
    'To undo this: handrail down --at-login',
  ];
  return { json: { ...engine, service: serviceFile }, text: lines.join('\n') };
}

function describe({ address, ui }: Engine): string {
  return `The engine is running on ${address}.${ui ? `\nWeb UI: ${ui}` : ''}`;
}
