import { setTimeout as sleep } from 'node:timers/promises';
import type { Client } from '@temporalio/client';
import { cancelVerification } from '../activities/agentenv/step.ts';
import { tryChecks } from '../activities/checks/trial.ts';
import { renewStories } from '../activities/epic/stories.ts';
import { type Paging, queuePages } from '../activities/pages/outbox.ts';
import { recordsUnderWay, repositoryKeys } from '../activities/state/records.ts';
import { admit } from '../activities/story/admit.ts';
import { noteChatEvent, requirePlaceable } from '../activities/story/chat.ts';
import { collect } from '../activities/story/collect.ts';
import { exclusively } from '../activities/story/exclusive.ts';
import { wantOpinion } from '../activities/story/gated/opinion.ts';
import { requireMergeSettled } from '../activities/story/github/ship.ts';
import { resumeWrapUps } from '../activities/story/github/wrap-up.ts';
import { lift } from '../activities/story/holds.ts';
import { LiveStory } from '../activities/story/live-story.ts';
import type { Agent } from '../model/agent.ts';
import type { VerifyRef } from '../model/agentenv/verification.ts';
import type { ChatEvent, Submission } from '../model/chat/chat.ts';
import type { Hint } from '../model/github/webhook.ts';
import { type HandOff, withToken } from '../model/hand-off.ts';
import { type Answer, type Decision, type DraftRef, refOf, type StoryRef, workflowIdOf } from '../model/record.ts';
import type { Secret } from '../model/secrets.ts';
import { openGate } from '../model/status.ts';
import type { Terms } from '../model/terms.ts';
import type { GitHubWatcher } from './github-watcher.ts';
import type { Loops } from './loops.ts';
import { forgetRepository } from './mishaps.ts';
import { workflowTaskTimeout } from './pace.ts';
import { withinReach } from './reach.ts';
import { type StoryWorkflows, unlessEnded } from './story-workflows.ts';
import { dropTaken } from './taken-stories.ts';
import type { Team } from './team.ts';

const CLOSING_MS = 2000;

export type Requests = ReturnType<typeof requestsFor>;

/** What the CLI can ask of the worker. Each is safe to ask twice. */
export function requestsFor(
  client: Client,
  taskQueue: string,
  workflows: StoryWorkflows,
  watcher: GitHubWatcher,
  loops: Loops,
  team: Team,
) {
  /** Has the story's workflow look at the record again. One that waits at a gate has nothing new to see. */
  const bringOn = async (ref: StoryRef) => {
    const story = LiveStory.find(ref);
    if (!story) return;
    const { handle, isNew } = await workflows.ensure(story);
    if (!isNew && !openGate(story.record)) await handle.signal('look').catch(unlessEnded);
  };

  const reachServer = (next?: string) => withinReach(client.workflowService.getSystemInfo({}), next);

  const runAside = async (type: 'draft' | 'originate', ref: DraftRef, staticSummary: string) => {
    await client.workflow.execute(type, {
      taskQueue,
      workflowId: `${ref.repository}/${type}/${ref.draft}`,
      workflowIdConflictPolicy: 'USE_EXISTING',
      workflowTaskTimeout,
      args: [ref],
      staticSummary,
    });
  };

  return {
    async build({ handOffs, attach }: { handOffs: HandOff[]; attach: StoryRef[] }) {
      // All are admitted before any starts, so that each knows of the others' priorities.
      const admitted = await Promise.all(handOffs.map(admit));
      const begin = async (handOff: HandOff, index: number) => {
        const ref = refOf(handOff.record);
        // The last hand-off's workflow has the same id, and may be a moment from closing.
        const previous = admitted[index]?.followsAnother && client.workflow.getHandle(workflowIdOf(ref)).result();
        if (previous) await Promise.race([previous.catch(() => {}), sleep(CLOSING_MS)]);
        await bringOn(ref);
      };
      const rejoin = (ref: StoryRef) => lift(ref, ['terminated', 'storage']).then(() => bringOn(ref));
      await Promise.all([...handOffs.map(begin), ...attach.map(rejoin)]);
    },

    async decide({ ref, ...signal }: { ref: StoryRef; decision: Decision; code: string }) {
      const story = LiveStory.find(ref);
      if (story) await (await workflows.ensure(story)).handle.signal('decide', signal).catch(unlessEnded);
    },

    async chat({ ref, event }: { ref: StoryRef; event: ChatEvent }) {
      const story = LiveStory.find(ref);
      if (!story) return;
      await noteChatEvent(story, event);
      if (event.type !== 'submit') return;
      await lift(ref, ['terminated']);
      await (await workflows.ensure(story)).handle.signal('look').catch(unlessEnded);
    },

    /** Gives a story that waits for its chat to another builder, with the checkout's work. Its text and config stay. */
    async handOver({ ref, terms, submission }: { ref: StoryRef; terms: Terms; submission?: Submission }) {
      const story = LiveStory.find(ref);
      if (story?.record.hold?.kind !== 'chat') return;
      if (submission)
        await requirePlaceable(story, submission).then(() => noteChatEvent(story, { type: 'submit', submission }));
      await lift(ref, ['chat'], {
        by: 'build --delegate',
        terms: { ...terms, story: story.terms.story, config: story.terms.config },
      });
      await bringOn(ref);
    },

    async askOpinion({ ref, agent, secrets }: { ref: StoryRef; agent: Agent; secrets: Secret[] }) {
      const story = LiveStory.find(ref);
      if (!story) return;
      wantOpinion(story, agent, secrets);
      await workflows.nudge(story);
    },

    /** Has an epic that is under way take up its stories as they are now. */
    async renewEpic({ ref, stories }: { ref: StoryRef; stories: string[] }) {
      const story = LiveStory.find(ref);
      if (story?.record.due !== 'stories') return;
      const removed = LiveStory.inRepository(ref.repository).filter(
        (each) => each.record.partOf?.epic === ref.story && !stories.includes(each.story),
      );
      await Promise.all(removed.map(workflows.cancel));
      await exclusively(ref, async () => renewStories(story, stories));
      await bringOn(ref);
    },

    /** A person ends a wait early. */
    async goOn({ ref, answer }: { ref: StoryRef; answer: Answer }) {
      await lift(
        ref,
        ['budget', 'usage-limit', 'outage', 'rate-limit', 'unreachable', 'terminated', 'dependency', 'chat', 'storage'],
        answer,
      );
      await bringOn(ref);
    },

    /** Brings on the stories that the halt held, and says how many. */
    async resume({ by }: { by: string }) {
      const refs = repositoryKeys()
        .flatMap(recordsUnderWay)
        .flatMap((record) => (record.hold?.kind === 'halt' ? refOf(record) : []));
      await Promise.all(refs.map((ref) => lift(ref, ['halt'], { by }).then(() => bringOn(ref))));
      return refs.length;
    },

    async cancel({ ref, token }: { ref: StoryRef; token?: string }) {
      const story = LiveStory.find(ref);
      if (!story) return;
      if (token) story.setTerms(withToken(story.terms, token));
      await requireMergeSettled(story);
      const cancelling = workflows.cancel(story);
      const next = `The cancellation is recorded, and takes effect when the server is back. To see it end, run: handrail cancel ${ref.story}`;
      await Promise.race([cancelling, reachServer(next).then(() => cancelling)]);
    },

    /** Reads a repository's pull requests now, and does what is left to do there, with the token of the person who asks. */
    async look({ repository, refs, token }: { repository: string; refs: StoryRef[]; token?: string }) {
      for (const story of refs.flatMap((ref) => LiveStory.find(ref) ?? []))
        story.setTerms(withToken(story.terms, token));
      await Promise.all([watcher.lookAndWait(repository), token && resumeWrapUps({ repository, token })]);
    },

    async hint({ subject, event }: Hint) {
      await Promise.all([subject && watcher.hint(subject), event && loops.hint(event)]);
    },

    teamMembers: team.members,
    joinTeam: team.join,
    removeMember: team.remove,
    askHome: team.ask,
    dropTaken: ({ repository }: { repository: string }) => dropTaken(workflows, repository),
    reachServer: (_: null) => reachServer().then(() => null),

    applyLoops: loops.apply,
    describeLoops: loops.describe,
    pauseLoop: loops.setPaused,
    runLoop: loops.run,

    draft: (ref: DraftRef) => runAside('draft', ref, 'Draft a story from a goal'),
    originate: (ref: DraftRef) => runAside('originate', ref, 'Rank what to do next'),

    page: async (paging: Paging) => queuePages(paging),

    async verifyEnv(ref: VerifyRef) {
      await client.workflow.start('verifyEnv', {
        taskQueue,
        workflowId: `${ref.repository}/env/${ref.id}`,
        workflowIdConflictPolicy: 'USE_EXISTING',
        workflowTaskTimeout,
        args: [ref],
        staticSummary: "Verify the agents' environment",
      });
    },

    cancelVerification,
    collect,
    forgetRepository: (key: string) => forgetRepository(workflows, loops, key),
    tryChecks,
  };
}
