import { once } from 'node:events';
import { gitHub } from '../activities/github/client.ts';
import { glanceAt, type Sighting } from '../activities/github/snapshots.ts';
import { inTurn } from '../activities/runner/turns.ts';
import { endWith } from '../activities/story/github/news.ts';
import { changes, type LiveStory } from '../activities/story/live-story.ts';
import { messageOf } from '../model/errors.ts';
import { Held } from '../model/hold.ts';
import type { Step } from '../model/steps.ts';
import type { GitHubTerms } from '../model/terms.ts';
import { oneLine } from '../model/text.ts';
import type { StoryWorkflows } from './story-workflows.ts';

/** These read the pull request themselves. In any other step, only its end matters. */
const LISTENING: Step[] = ['ci', 'decide', 'ship'];

interface Watch {
  stories: Set<LiveStory>;
  timer: NodeJS.Timeout;
  /** Those that the next look will cover, and its end. */
  next?: { stories: Set<LiveStory>; done: Promise<void> };
}

const READING_MS = 30_000;
const LONGEST_PAUSE_MS = 3600_000;

interface Nudge {
  fingerprint: string;
  first: number;
  last: number;
  isUnread: boolean;
}

export type GitHubWatcher = ReturnType<typeof gitHubWatcher>;

/**
 * Polls each repository's open pull requests together, and signals the stories whose pull request has changed.
 * A restart loses nothing: each story's record says what that story has seen.
 */
export function gitHubWatcher(workflows: StoryWorkflows) {
  const watches = new Map<string, Watch>();
  const nudges = new WeakMap<LiveStory, Nudge>();

  /** Looks that are asked for while one is under way share the next. */
  function look(repository: string, only: (story: LiveStory) => boolean = () => true): Promise<void> {
    const watch = watches.get(repository);
    if (!watch) return Promise.resolve();
    if (!watch.next) {
      const stories = new Set<LiveStory>();
      const done = inTurn(`watch ${repository}`, {}, () => {
        watch.next = undefined;
        return poll([...stories].filter(isOpen));
      });
      watch.next = { stories, done };
    }
    for (const story of watch.stories) if (only(story)) watch.next.stories.add(story);
    return watch.next.done;
  }

  async function poll(stories: LiveStory[]): Promise<void> {
    const accessOf = (story: LiveStory) => story.terms.github as GitHubTerms;
    const failures: unknown[] = [];
    for (const token of new Set(stories.map((story) => accessOf(story).token))) {
      const group = stories.filter((story) => accessOf(story).token === token);
      const idOf = (story: LiveStory) => story.record.github?.pr?.id ?? '';
      try {
        const sightings = await glanceAt(gitHub(accessOf(group[0] as LiveStory)), group.map(idOf));
        await Promise.all(group.map((story) => actOn(story, sightings.get(idOf(story)))));
      } catch (error) {
        failures.push(error);
        if (!(error instanceof Held)) for (const story of group) noteTrouble(story, messageOf(error).split('\n')[0]);
      }
    }
    if (failures.length > 0) throw failures[0];
  }

  async function actOn(story: LiveStory, sighting: Sighting | undefined): Promise<void> {
    const { due, hold, github } = story.record;
    if (!isOpen(story)) return;
    noteTrouble(story, sighting ? undefined : 'GitHub no longer shows it.');
    if (!sighting) return;
    if (LISTENING.includes(due) && !hold) {
      if (sighting.fingerprint === github?.pr?.seen) nudges.delete(story);
      else await nudge(story, sighting.fingerprint).catch(console.error);
    } else if (endWith(story, sighting)) {
      await workflows.cancel(story).catch(console.error);
    }
  }

  /** A story that cannot take a change in is told again, ever more rarely, so that its history stays short. */
  async function nudge(story: LiveStory, fingerprint: string): Promise<void> {
    const now = Date.now();
    const earlier = nudges.get(story);
    const { first, last } = earlier?.fingerprint === fingerprint ? earlier : { first: now, last: now };
    if (now - last < Math.min(last - first, LONGEST_PAUSE_MS)) return;
    nudges.set(story, { fingerprint, first, last: now, isUnread: true });
    await workflows.nudge(story);
  }

  return {
    /** Looks at the stories on this branch or commit. */
    async hint(subject: string): Promise<void> {
      const isAbout = ({ record }: LiveStory) => record.branch === subject || record.github?.pushed === subject;
      await Promise.allSettled([...watches.keys()].map((key) => look(key, isAbout)));
    },

    /** Looks now, and gives the stories that it signals a while to read the news. */
    async lookAndWait(repository: string): Promise<void> {
      const stories = [...(watches.get(repository)?.stories ?? [])];
      for (const story of stories) {
        nudges.delete(story);
        // A change to the branch's rules shows in no fingerprint.
        if (story.record.github?.pr) story.record.github.pr.seen = undefined;
      }
      await look(repository);
      const signal = AbortSignal.timeout(READING_MS);
      for (const story of stories) {
        while (nudges.get(story)?.isUnread && !story.record.ending && !signal.aborted)
          await once(changes, 'saved', { signal }).catch(() => {});
      }
    },

    /** Watches a story for as long as its pull request is open. A repository with none costs no request. */
    follow(story: LiveStory): void {
      const { key } = story.repository;
      const watch = watches.get(key);
      const latest = nudges.get(story);
      if (latest) latest.isUnread = false;
      if (isOpen(story) && !watch) {
        // A failure is in each story's notes, or is a wait that the next poll outlasts.
        const timer = setInterval(() => look(key).catch(() => {}), story.terms.config.github.poll_interval);
        watches.set(key, { stories: new Set([story]), timer });
      } else if (isOpen(story)) {
        watch?.stories.add(story);
      } else if (watch?.stories.delete(story) && watch.stories.size === 0) {
        clearInterval(watch.timer);
        watches.delete(key);
      }
    },
  };
}

function isOpen({ record }: LiveStory): boolean {
  return record.github?.pr?.state === 'open' && !record.stopping && !record.ending;
}

function noteTrouble(story: LiveStory, why: string | undefined): void {
  const pr = story.record.github?.pr;
  const trouble = why && `The pull request cannot be watched. ${oneLine(why)} Put that right, then run: handrail sync`;
  if (!pr || pr.trouble === trouble) return;
  pr.trouble = trouble;
  story.save();
}
