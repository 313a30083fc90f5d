import { until } from '../support/until.js';
import { FixedMachine } from './fixed-machine.js';
import { clientOf } from './histories.js';

/** Histories of requests to a teammate. They last seconds, so none is on the stored disk. */
export async function recordTeamRequests() {
  const [ann, bob] = [new FixedMachine(), new FixedMachine()];
  try {
    const client = await clientOf(ann);
    const { key } = await ann.in('.').json('team', 'join', '--new', '--name', 'ann');
    Object.assign(bob.env, { TEMPORAL_ADDRESS: client.connection.options.address, HANDRAIL_TEAM_KEY: key });
    await bob.in('.').json('team', 'join', '--name', 'bob');

    const historyOnce = async (status) => {
      const query = `WorkflowType = 'teamRequest' AND ExecutionStatus = '${status}'`;
      let history;
      const look = async () => {
        for await (const each of client.workflow.list({ query }).intoHistories()) history = each.history;
        return history?.events.some((event) => event.activityTaskScheduledEventAttributes);
      };
      await until(`a request that is ${status}`, look, 50);
      return history;
    };
    await ann.in('.').json('team', 'list');
    const answered = await historyOnce('Completed');
    await bob.in('.').json('down');
    const [waiting] = await Promise.all([historyOnce('Running'), ann.in('.').json('team', 'list')]);
    return { waiting, answered, unanswered: await historyOnce('Failed') };
  } finally {
    await bob.dispose();
    await ann.dispose();
  }
}
