import { compareVersions, thisBuild } from '../model/build-info.ts';
import { HandrailError } from '../model/errors.ts';
import {
  type Engine,
  ifRunning,
  readWorkerState,
  runningEngine,
  usesCluster,
  type WorkerState,
} from './engine-state.ts';

/** The running engine, unless its worker is from an older build and should be replaced. */
export function suitableEngine(): Engine | undefined {
  const worker = ifRunning(readWorkerState());
  return worker && isSuitable(worker) ? runningEngine() : undefined;
}

export function isSuitable(worker: WorkerState): boolean {
  requireCompatible(worker);
  return !isOutdated(worker);
}

export function isOutdated({ build }: WorkerState): boolean {
  return (compareVersions(thisBuild, build) || thisBuild.builtAt - build.builtAt) > 0;
}

/** A worker that was started from this command's settings would leave the cluster, and the stories on it, behind. */
export function requireClusterSettings(): void {
  const last = readWorkerState();
  if (!last || last.isEmbedded || usesCluster()) return;
  throw new HandrailError(
    'blocked',
    `This state folder's worker must be started again on ${last.address} (namespace ${last.namespace}), and no TEMPORAL_ variable names that cluster.`,
    'Set them, then run: handrail up. To move to the embedded server, run: handrail down && handrail up',
  );
}

/** Refuses a worker that this command may neither use nor replace. */
export function requireCompatible(worker: WorkerState): void {
  if (compareVersions(thisBuild, worker.build) < 0) {
    throw new HandrailError(
      'blocked',
      `The running worker is Handrail ${worker.build.version}, and this command is the older ${thisBuild.version}.`,
      'Use the newer handrail command.',
    );
  }
  const { TEMPORAL_ADDRESS: address, TEMPORAL_NAMESPACE: namespace, TEMPORAL_PROFILE: profile } = process.env;
  const isElsewhere = address ? address !== worker.address : profile && worker.isEmbedded;
  if (isElsewhere || (address && namespace && namespace !== worker.namespace)) {
    throw new HandrailError(
      'input',
      `This state folder's worker is on ${worker.address} (namespace ${worker.namespace}), and your TEMPORAL_ variables name another cluster.`,
      'Unset them, or move it with: handrail down && handrail up',
    );
  }
}
