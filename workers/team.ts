import type { Client } from '@temporalio/client';
import pRetry from 'p-retry';
import { writeJson } from '../activities/state/files.ts';
import { taskQueueOf } from '../activities/state/home.ts';
import { membershipPath, readMembership, requireMembership } from '../activities/team/state.ts';
import { HandrailError } from '../model/errors.ts';
import type { Ask } from '../model/team/requests.ts';
import { seal, unseal } from '../model/team/seal.ts';
import { type Home, type Member, type Membership, teamIdOf } from '../model/team/team.ts';
import { inOrder } from '../model/text.ts';
import { homeAsker } from './ask-home.ts';
import { unlessEnded } from './story-workflows.ts';

const CLUSTER_MS = 10_000;
const RENEWAL_MS = 10 * 60_000;

export type Team = ReturnType<typeof teamOn>;

const entryId = (key: string, name: string) => `team/${teamIdOf(key)}/${name}`;

/** The team's list of homes, which is a waiting workflow for each, and the way to ask them. */
export function teamOn(client: Client) {
  const askHome = homeAsker(client);

  async function membersOf(key: string): Promise<Member[]> {
    const members: Member[] = [];
    const query = "WorkflowType = 'teamMember' AND ExecutionStatus = 'Running'";
    await client.withDeadline(Date.now() + CLUSTER_MS, async () => {
      for await (const { workflowId, memo } of client.workflow.list({ query })) {
        const member = unseal<Member>(key, workflowId, memo?.member);
        if (member) members.push(member);
      }
    });
    return members.sort((a, b) => inOrder(a.name, b.name));
  }

  function list({ key, id, name, takesStories }: Membership, ifThere: 'USE_EXISTING' | 'TERMINATE_EXISTING') {
    const workflowId = entryId(key, name);
    return client.workflow.start('teamMember', {
      taskQueue: taskQueueOf(id),
      workflowId,
      workflowIdConflictPolicy: ifThere,
      memo: { member: seal(key, workflowId, { id, name, takesStories } satisfies Member) },
      staticSummary: `The home ${name}`,
    });
  }

  const unlist = (key: string, name: string) =>
    client.workflow.getHandle(entryId(key, name)).terminate('It left the team.').catch(unlessEnded);

  /** The server's lists lag behind its workflows. */
  const untilListed = (key: string, holds: (members: Member[]) => boolean) =>
    pRetry(
      async () => {
        const members = await membersOf(key);
        if (holds(members)) return members;
        throw new Error("The cluster's list of workflows has not caught up.");
      },
      { retries: 60, minTimeout: 50, maxTimeout: 500 },
    );

  return {
    members: (_: null) => membersOf(requireMembership().key),

    ask: ({ home, ask }: { home: Home; ask: Ask }) => askHome(requireMembership().key, home, ask),

    /** The name of a home that is silent can be taken, as by the machine that replaces it. */
    async join({ membership, isNew }: { membership: Membership; isNew: boolean }): Promise<Member[]> {
      const { key, id, name, takesStories } = membership;
      const earlier = readMembership();
      const members = await membersOf(key);
      if (members.length === 0 && !isNew && earlier?.key !== key)
        throw new HandrailError(
          'input',
          `No home with that key is in the namespace ${client.options.namespace} of this home's Temporal server.`,
          'Set the same TEMPORAL_ variables as your teammates, then run: handrail down && handrail team join',
        );
      const holder = members.find((member) => member.name === name && member.id !== id);
      if (holder && (await askHome(key, holder, { name: 'ping', input: null })))
        throw new HandrailError(
          'input',
          `The team already has a home named ${name}.`,
          'Run: handrail team join --name NAME',
        );
      for (const old of members) if (old.id === id && old.name !== name) await unlist(key, old.name);
      writeJson(membershipPath, membership);
      await list(membership, 'TERMINATE_EXISTING');
      return untilListed(key, (all) =>
        all.some((each) => each.id === id && each.name === name && each.takesStories === takesStories),
      );
    },

    /** By id, since another home may have taken its name. */
    async remove({ id }: { id: string }): Promise<void> {
      const { key } = requireMembership();
      for (const member of await membersOf(key)) if (member.id === id) await unlist(key, member.name);
      await untilListed(key, (members) => members.every((member) => member.id !== id));
    },

    /** The cluster may have lost its database, or someone may have ended the entry. */
    stayListed(): void {
      const renew = () => {
        const membership = readMembership();
        if (membership) list(membership, 'USE_EXISTING').catch(console.error);
      };
      renew();
      setInterval(renew, RENEWAL_MS);
    },
  };
}
