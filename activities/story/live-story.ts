import { EventEmitter } from 'node:events';
import type { Held, Hold } from '../../model/hold.ts';
import { notesOf } from '../../model/notes.ts';
import { movedMeans, movedRecord } from '../../model/place.ts';
import type { Move, RunEntry, Stage, StoryRecord, StoryRef } from '../../model/record.ts';
import { refOf, storyWorkflowOf, workflowIdOf } from '../../model/record.ts';
import { runsBuilder } from '../../model/rules.ts';
import { currentRound, openGate } from '../../model/status.ts';
import { PRIORITIES } from '../../model/story.ts';
import type { Terms } from '../../model/terms.ts';
import { agentSlots } from '../agents/run-agent.ts';
import { isAttended } from '../heartbeat.ts';
import type { Job } from '../runner/job.ts';
import { expectTurn } from '../runner/turns.ts';
import { ifPossible } from '../state/cache.ts';
import { untilWritten } from '../state/disk.ts';
import { remove, writeJsonAside } from '../state/files.ts';
import { movedTo } from '../state/places.ts';
import {
  handOffFolder,
  markUnderWay,
  privateFolder,
  readStoredRecord,
  readTerms,
  recordPath,
  writeRecord,
  writeTerms,
} from '../state/records.ts';

const PROGRESS_DELAY_MS = 300;

const stories = new Map<string, LiveStory>();

export const changes = new EventEmitter<{ saved: [story: LiveStory]; begun: [story: LiveStory] }>();

/** A hand-off as the worker holds it: its record, and the job that its runs belong to. */
export class LiveStory implements Job<Terms> {
  readonly ref: StoryRef;
  readonly name: string;
  readonly folder: string;
  #terms: Terms | undefined;
  #stop = new AbortController();
  #unsaved: NodeJS.Timeout | undefined;

  constructor(readonly record: StoryRecord) {
    this.ref = refOf(record);
    this.name = `${record.story}#${record.handOff}`;
    this.folder = handOffFolder(this.ref);
    if (record.stopping) this.#stop.abort();
  }

  /** The story's current hand-off, if it is the one named and has not ended. */
  static find(ref: StoryRef): LiveStory | undefined {
    const id = workflowIdOf(ref);
    let story = stories.get(id);
    if (!story) {
      const record = readStoredRecord(ref.repository, ref.story);
      if (!record || record.ending) return undefined;
      story = new LiveStory(record);
      stories.set(id, story);
    }
    story.followMove();
    return story.ref.handOff === ref.handOff ? story : undefined;
  }

  get story() {
    return this.record.story;
  }

  get repository() {
    return this.record.repository;
  }

  get signal() {
    return this.#stop.signal;
  }

  get terms(): Terms {
    this.#terms ??= readTerms(this.ref);
    if (!this.#terms) throw new Error(`The terms of ${this.story} are missing from ${this.folder}.`);
    return this.#terms;
  }

  get priority(): number {
    return -PRIORITIES.indexOf(this.terms.story.priority ?? 'P2');
  }

  get billedUsd(): number {
    const billed = this.record.runs.filter(({ agent }) => agent?.billing === 'key');
    return billed.reduce((total, { spend }) => total + (spend?.costUsd ?? 0), 0);
  }

  get interruptions(): Hold['kind'][] {
    return currentRound(this.record).interruptions ?? [];
  }

  get notes(): string[] {
    return notesOf(this.record);
  }

  /** Names a run of the current round. */
  runId(what: string): string {
    return `${this.record.rounds.length}-${what}${this.interruptions.length > 0 ? `-try${this.interruptions.length + 1}` : ''}`;
  }

  setTerms(terms: Terms): void {
    writeTerms(this.ref, terms);
    this.#terms = terms;
  }

  /** Takes up the repository's new place, once a command has been run there. */
  followMove(): void {
    const place = movedTo(this.repository);
    if (!place) return;
    this.setTerms(movedMeans(this.terms, this.repository, place));
    Object.assign(this.record, movedRecord(this.record, place));
    this.#saveSoon();
  }

  moveTo(move: Move, result: string): Promise<void> {
    const { record } = this;
    if (!record.stopping) {
      if (typeof move !== 'string') record.rounds.push({ ...move });
      record.due = typeof move === 'string' ? move : 'open';
    }
    record.latest = result;
    return this.saveAside();
  }

  stop(): void {
    Object.assign(this.record, { stopping: true, due: 'close', hold: undefined, awaiting: undefined });
    // A disk that is full keeps no run alive. The record is written once there is room.
    ifPossible(() => this.save());
    this.#stop.abort();
  }

  /** Makes the step that is under way throw `held`. */
  interrupt(held: Held): void {
    this.#stop.abort(held);
  }

  /** Later runs of this round get new names. */
  noteInterruption(kind: Hold['kind']): void {
    currentRound(this.record).interruptions = [...this.interruptions, kind];
  }

  rearm(): void {
    if (!this.record.stopping) this.#stop = new AbortController();
  }

  noteWorkflow(runId: string): void {
    this.record.workflowRun = runId;
    this.#saveSoon();
  }

  /** While the builder's turn is coming, no story of lower priority takes its slot. */
  keepSlot(): void {
    const { due, hold, mode } = this.record;
    const isComing =
      !hold &&
      (mode ?? 'local') === 'local' &&
      (due === 'set-up' || (due === 'open' && runsBuilder(currentRound(this.record))));
    if (isComing || due !== 'build' || hold)
      expectTurn(agentSlots(this.repository.key), this.name, isComing ? this.priority : undefined);
  }

  static all(): LiveStory[] {
    return [...stories.values()];
  }

  static inRepository(key: string): LiveStory[] {
    return LiveStory.all().filter(({ repository }) => repository.key === key);
  }

  /** The stories that have a step due, and no activity for it. */
  static unattended(): LiveStory[] {
    const isDue = (record: StoryRecord) => {
      const wait = record.hold ?? record.awaiting;
      return wait ? Date.parse(wait.until ?? '') < Date.now() : !openGate(record);
    };
    return LiveStory.all().filter(({ record, ref }) => isDue(record) && !isAttended(workflowIdOf(ref)));
  }

  /** The story whose workflow has this id, if a step of it has been taken here. */
  static withWorkflow(workflowId: string): LiveStory | undefined {
    return stories.get(storyWorkflowOf(workflowId));
  }

  show(stage: Stage, action?: string): void {
    if (this.record.now.stage === stage && this.record.now.action === action) return;
    this.record.now = { stage, action };
    this.#saveSoon();
  }

  /** Adds a line to the round's timeline. */
  tell(event: string): string {
    const round = currentRound(this.record);
    round.events = [...(round.events ?? []), event];
    return event;
  }

  noteRun(entry: RunEntry): void {
    const index = this.record.runs.findIndex(({ name }) => name === entry.name);
    if (index === -1) this.record.runs.push(entry);
    else Object.assign(this.record.runs[index] ?? {}, entry);
    this.#saveSoon();
  }

  save(): void {
    if (!this.#beginSaving()) return;
    try {
      writeRecord(this.record);
    } catch (error) {
      this.#saveSoon();
      throw error;
    }
    this.#announce();
  }

  /** As `save`, without keeping other stories waiting for the disk. If that is full, it waits for room. */
  async saveAside(): Promise<void> {
    if (!this.#beginSaving()) return;
    const { ending } = this.record;
    await untilWritten(() => this.#isCurrent && writeJsonAside(recordPath(this.record), this.record));
    if (this.#isCurrent && ending === this.record.ending) this.#announce();
  }

  /** An ended story's file may hold its next hand-off by now. */
  get #isCurrent(): boolean {
    return stories.get(workflowIdOf(this.ref)) === this;
  }

  #beginSaving(): boolean {
    clearTimeout(this.#unsaved);
    this.#unsaved = undefined;
    return this.#isCurrent;
  }

  #announce(): void {
    this.keepSlot();
    changes.emit('saved', this);
    if (!this.record.ending) return;
    stories.delete(workflowIdOf(this.ref));
    markUnderWay(this.ref, false);
    remove(privateFolder(this.ref));
  }

  #saveSoon(): void {
    this.#unsaved ??= setTimeout(() => this.saveAside().catch(console.error), PROGRESS_DELAY_MS);
  }
}
