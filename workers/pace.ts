import { usesCluster } from './engine-state.ts';

/**
 * How long a dead worker's tasks wait for the next one. Workflows take it as their heartbeat timeout too.
 * A cluster may be far away, and may charge for each heartbeat.
 */
export const workflowTaskTimeout = usesCluster() ? '10s' : '2.5s';

export const HEARTBEAT_INTERVAL = usesCluster() ? '6s' : '700ms';
