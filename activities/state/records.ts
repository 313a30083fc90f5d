import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { movedRecord, type Place } from '../../model/place.ts';
import type { Answer, Decision, StoryRecord, StoryRef } from '../../model/record.ts';
import type { Terms } from '../../model/terms.ts';
import { jsonFilesIn, makeFolder, namesIn, readJson, remove, writeJson } from './files.ts';
import { inHome } from './home.ts';
import { readPlace } from './places.ts';

/** Ids reach the worker through Temporal's open port, so none may climb out of the state folder. */
export function isId(name: unknown): boolean {
  return typeof name === 'string' && /^[^./\0][^/\0]*$/.test(name);
}

export function segment(name: string | number): string {
  const text = String(name);
  if (!isId(text)) throw new Error(`${JSON.stringify(text)} is not an id`);
  return text;
}

export function inRepositoryState(repository: string, ...parts: string[]): string {
  return inHome('repositories', segment(repository), ...parts);
}

export function recordsFolder(repository: string): string {
  return inRepositoryState(repository, 'stories');
}

/** As it was written, which may be before its repository moved. */
export function readStoredRecord(repository: string, story: string): StoryRecord | undefined {
  return readJson(join(recordsFolder(repository), `${segment(story)}.json`));
}

export function readRecord(repository: string, story: string): StoryRecord | undefined {
  const record = readStoredRecord(repository, story);
  return record && at(readPlace(repository), record);
}

function at(place: Place | undefined, record: StoryRecord): StoryRecord {
  return place && place.gitDir !== record.repository.gitDir ? { ...record, ...movedRecord(record, place) } : record;
}

export const reread = (record: StoryRecord) => readRecord(record.repository.key, record.story) ?? record;

export function recordPath({ repository, story }: StoryRecord): string {
  return join(recordsFolder(repository.key), `${segment(story)}.json`);
}

export function writeRecord(record: StoryRecord): void {
  writeJson(recordPath(record), record);
}

export function listRecords(repository: string): StoryRecord[] {
  const records = jsonFilesIn(recordsFolder(repository)).flatMap((path) => readJson<StoryRecord>(path) ?? []);
  const place = readPlace(repository);
  return records.map((record) => at(place, record));
}

const marksFolder = (repository: string) => inRepositoryState(repository, 'under-way');

/** A hand-off is marked from before its record is made until after it has ended, so that the ended ones need no reading. */
export function markUnderWay({ repository, story }: StoryRef, isUnderWay: boolean): void {
  const path = join(marksFolder(repository), segment(story));
  if (!isUnderWay) remove(path);
  else if (!existsSync(path)) {
    makeFolder(marksFolder(repository));
    writeFileSync(path, '');
  }
}

export const markedUnderWay = (repository: string) => namesIn(marksFolder(repository));

export function recordsUnderWay(repository: string): StoryRecord[] {
  return markedUnderWay(repository)
    .flatMap((story) => readRecord(repository, story) ?? [])
    .filter(({ ending }) => !ending);
}

export function repositoryKeys(): string[] {
  return namesIn(inHome('repositories')).filter((name) => !name.startsWith('.'));
}

/** What listings last found. It can be deleted at any time. */
export const boardPath = (repository: string) => inRepositoryState(repository, 'board');

export function handOffFolder({ repository, story, handOff }: StoryRef): string {
  return inRepositoryState(repository, 'hand-offs', segment(story), segment(handOff));
}

/** Holds everything that may contain a key. It is deleted when the hand-off ends. */
export function privateFolder(ref: StoryRef): string {
  return join(handOffFolder(ref), 'private');
}

export const wrapUpsFolder = () => inHome('github', 'wrap-ups');

/** It exists while something is left to do on GitHub for a story that has ended. */
export function wrapUpPath({ nonce }: StoryRecord): string {
  return join(wrapUpsFolder(), `${nonce}.json`);
}

export const termsPath = (ref: StoryRef) => join(privateFolder(ref), 'terms.json');

export function readTerms(ref: StoryRef): Terms | undefined {
  return readJson(termsPath(ref));
}

export function writeTerms(ref: StoryRef, terms: Terms): void {
  writeJson(termsPath(ref), terms);
}

export function answerPath(ref: StoryRef, gate: number, decision: Decision): string {
  return join(privateFolder(ref), `gate-${gate}-${decision}.json`);
}

export function readAnswer(ref: StoryRef, gate: number, decision: Decision): Answer | undefined {
  return readJson(answerPath(ref, gate, decision));
}
