import getPort from 'get-port';
import { logTail } from '../activities/runner/run-folder.ts';
import { writeJson } from '../activities/state/files.ts';
import { homeId } from '../activities/state/home.ts';
import { pick } from '../model/environment.ts';
import { HandrailError } from '../model/errors.ts';
import { startInBackground } from './background.ts';
import type { Say } from './engine.ts';
import { engineFiles, ifRunning, readServerState, type ServerState } from './engine-state.ts';
import { findTemporal } from './temporal-program.ts';

/** Together these cut an activity's round trip to a quarter. */
const TUNING = [
  ...['--sqlite-pragma', 'journal_mode=WAL'],
  ...['--dynamic-config-value', 'history.transferProcessorMaxPollRPS=1000'],
  ...['--dynamic-config-value', 'system.enableActivityEagerExecution=true'],
  // These shorten the recovery from a crash: timers fire on time, and a task never waits in a partition with no poller.
  ...['--dynamic-config-value', 'history.timerProcessorMaxTimeShift="50ms"'],
  ...['Read', 'Write'].flatMap((side) => ['--dynamic-config-value', `matching.numTaskqueue${side}Partitions=1`]),
];

/** The embedded server, started if need be. The caller holds the engine's lock. */
export async function ensureServer(say: Say): Promise<ServerState> {
  const previous = readServerState();
  const running = ifRunning(previous);
  if (running) return running;

  const program =
    findTemporal(previous?.program) ?? (await (await import('./temporal-install.ts')).installTemporal(say));
  // A port can be taken between its choice and its use.
  for (let attempt = 0; attempt < 3; attempt++) {
    const server = await start(program, attempt === 0 ? previous : undefined);
    if (server) return server;
    if (!/address already in use|can't set .*port/i.test(logTail(engineFiles.serverLog))) break;
  }
  throw new HandrailError(
    'outside',
    `Temporal's server (${program}) did not start:\n${logTail(engineFiles.serverLog, 8)}`,
    `See ${engineFiles.serverLog}, then run: handrail up`,
  );
}

async function start(program: string, previous: ServerState | undefined): Promise<ServerState | undefined> {
  // Below the range from which the system picks ports for outgoing connections.
  const usual = 20_000 + (Number.parseInt(homeId(), 16) % 6000) * 2;
  const port = await getPort({ host: '127.0.0.1', port: [previous?.port ?? usual, usual] });
  const uiPort = await getPort({ host: '127.0.0.1', port: [previous?.uiPort ?? usual + 1, usual + 1] });
  const argv = [
    ...[
      program,
      'server',
      'start-dev',
      '--ip',
      '127.0.0.1',
      '--ui-ip',
      '127.0.0.1',
      '--port',
      `${port}`,
      '--ui-port',
      `${uiPort}`,
    ],
    ...['--db-filename', engineFiles.database, '--log-level', 'error', '--disable-config-file', ...TUNING],
    // It would otherwise report to Temporal's makers.
    ...['--dynamic-config-value', 'frontend.enableServerVersionCheck=false'],
  ];
  // SQLite takes one request at a time, so further threads would mostly spin and collect garbage.
  const env = { ...pick(process.env, ['PATH', 'HOME', 'TMPDIR']), GOMAXPROCS: '1', GOGC: '200' };
  const started = await startInBackground(argv, engineFiles.serverLog, env);
  const server = { process: started.process, program, port, uiPort };
  writeJson(engineFiles.server, server);
  // Its own announcement, since an answer on the port might come from another program.
  const isUp = await started.becomes(
    () => logTail(engineFiles.serverLog).includes(`:${uiPort}`) && /UI:/.test(logTail(engineFiles.serverLog)),
  );
  return isUp ? server : undefined;
}
