import { Runtime } from '@temporalio/worker';
import { recordsUnderWay, repositoryKeys } from '../activities/state/records.ts';
import { HandrailError, messageOf } from '../model/errors.ts';
import { oneLine } from '../model/text.ts';
import { sdkLogger } from './log.ts';
import { countWork, prometheusAt } from './metrics.ts';

/** Starts Temporal's SDK, with its logs in the worker's, and with metrics if given an address for them. */
export function installRuntime(address: string | undefined): void {
  const { logger, metricMeter } = install(address);
  // The SDK holds its lines for a moment, to sort them.
  process.on('exit', () => logger.flush?.());
  if (address) countWork(metricMeter, repositoryKeys().flatMap(recordsUnderWay));
}

function install(address: string | undefined): Runtime {
  try {
    const metrics = address ? prometheusAt(address) : undefined;
    return Runtime.install({
      logger: sdkLogger,
      shutdownSignals: [],
      telemetryOptions: { logging: { forward: {} }, metrics },
    });
  } catch (error) {
    if (!address) throw error;
    throw new HandrailError(
      'outside',
      `Metrics cannot be served on ${address}: ${oneLine(messageOf(error))}`,
      'Set HANDRAIL_METRICS to a free port of this machine, then run: handrail up',
    );
  }
}
