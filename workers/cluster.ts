import type { Client } from '@temporalio/client';
import { msToTs } from '@temporalio/common';
import { NativeConnection, type NativeConnectionOptions } from '@temporalio/worker';
import { noNamespace, unreachable } from './cluster-errors.ts';
import { clusterSettings } from './cluster-settings.ts';
import { addressOf, readServerState, usesCluster } from './engine-state.ts';

const RETENTION = '30 days';
/** gRPC's status. */
const NOT_FOUND = 5;

/** Connects to the cluster that Temporal's own variables or profile name, else to the embedded server. */
export async function connectToCluster() {
  const server = usesCluster() ? undefined : readServerState();
  const { connectionOptions, namespace = 'default' } = server
    ? { connectionOptions: { address: addressOf(server) } }
    : clusterSettings();
  const { address = 'localhost:7233' } = connectionOptions;
  const connection = await NativeConnection.connect(connectionOptions as NativeConnectionOptions).catch((error) => {
    throw unreachable(address, error);
  });
  if (!server) {
    await connection.workflowService.describeNamespace({ namespace }).catch((error) => {
      throw error.code === NOT_FOUND ? noNamespace(address, namespace) : unreachable(address, error);
    });
  }
  return { connection, address, namespace, isEmbedded: server !== undefined };
}

/** The embedded server would forget a finished story's history after a day. */
export async function keepHistories({ workflowService, options: { namespace } }: Client): Promise<void> {
  await workflowService.updateNamespace({ namespace, config: { workflowExecutionRetentionTtl: msToTs(RETENTION) } });
}
