import type { Client } from '@temporalio/client';
import pRetry from 'p-retry';
import { writeJson } from '../activities/state/files.ts';
import { taskQueueOf } from '../activities/state/home.ts';
import { isInTeam, membershipPath, readMembership, requireMembership } from '../activities/team/state.ts';
import { HandrailError } from '../model/errors.ts';
import type { Ask } from '../model/team/requests.ts';
import { seal, unseal } from '../model/team/seal.ts';
import { type Home, type Member, type Membership, teamIdOf } from '../model/team/team.ts';
import { inOrder } from '../model/text.ts';
import { homeAsker } from './ask-home.ts';
import { withinReach } from './reach.ts';
import { unlessEnded } from './story-workflows.ts';

const RENEWAL_MS = 10 * 60_000;

export type Team = ReturnType<typeof teamOn>;

const entryId = (key: string, name: string) => `team/${teamIdOf(key)}/${name}`;

/** The team's list of homes, which is a waiting workflow for each, and the way to ask them. */
export function teamOn(client: Client, here: Membership['server']) {
  const askHome = homeAsker(client);

  async function listed(key: string): Promise<Member[]> {
    const members: Member[] = [];
    const query = "WorkflowType = 'teamMember' AND ExecutionStatus = 'Running'";
    for await (const { workflowId, memo } of client.workflow.list({ query })) {
      const member = unseal<Member>(key, workflowId, memo?.member);
      if (member) members.push(member);
    }
    return members.sort((a, b) => inOrder(a.name, b.name));
  }

  const membersOf = (key: string) => withinReach(listed(key));

  /** On another server every teammate would seem silent, and their stories free to move. */
  function requireTeamsServer(membership = requireMembership()): Membership {
    const { server } = membership;
    if (server.namespace === here.namespace && server.isEmbedded === here.isEmbedded) return membership;
    throw new HandrailError(
      'blocked',
      `This home's team is on ${server.address} (namespace ${server.namespace}), and its engine is on ${here.isEmbedded ? 'the embedded server' : `${here.address} (namespace ${here.namespace})`}.`,
      'Set the TEMPORAL_ variables that it joined with, then run: handrail down && handrail up',
    );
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
    async members(_: null): Promise<Member[]> {
      const { key, id, name, takesStories } = requireTeamsServer();
      const members = await membersOf(key);
      // The list lags when it has just been entered again.
      return members.some((member) => member.name === name) ? members : [{ id, name, takesStories }, ...members];
    },

    ask: ({ home, ask }: { home: Home; ask: Ask }) => askHome(requireTeamsServer().key, home, ask),

    /** The name of a home that is silent can be taken, as by the machine that replaces it. */
    async join({ joining, isNew }: { joining: Omit<Membership, 'server'>; isNew: boolean }): Promise<Member[]> {
      const membership = { ...joining, server: here };
      const { key, id, name, takesStories } = membership;
      const earlier = readMembership();
      if (earlier) requireTeamsServer(earlier);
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
      const { key } = requireTeamsServer();
      for (const member of await membersOf(key)) if (member.id === id) await unlist(key, member.name);
      await untilListed(key, (members) => members.every((member) => member.id !== id));
    },

    /** The cluster may have lost its database, or someone may have ended the entry. */
    stayListed(): void {
      const renew = async () => isInTeam() && list(requireTeamsServer(), 'USE_EXISTING');
      renew().catch(console.error);
      setInterval(() => renew().catch(console.error), RENEWAL_MS);
    },
  };
}
