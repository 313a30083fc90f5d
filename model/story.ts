export const STORIES_FOLDER = '.handrail/stories';
/** As editors save it. Notepad adds .txt to the name that it is given. */
export const STORY_EXTENSION = /\.(?:md|markdown)(?:\.txt)?$/i;
export const MAX_STORY_BYTES = 256 * 1024;
export const MAX_GOAL_CHARACTERS = 20_000;

export const PRIORITIES = ['P0', 'P1', 'P2', 'P3', 'P4'] as const;

export interface Story {
  id: string;
  title: string;
  /** The free text: all but the title, the criteria and the file list. */
  body: string;
  criteria: string[];
  /** `null` leaves every file open to change. */
  files: string[] | null;
  priority: (typeof PRIORITIES)[number] | null;
  effort: string | null;
  /** It is built by Forge, unless `--pipeline` says otherwise. */
  isComplex?: true;
  /** The ids of stories that must ship first. */
  dependsOn?: string[];
  /** The id of the epic that it is part of. */
  epic?: string;
  /** Of the issue's title and body, for a story that came from one. */
  issueDigest?: string;
}

/** The issue that an id names, if it is a number. */
export function issueNumberOf(id: string): number | undefined {
  return /^[1-9]\d{0,8}$/.test(id) ? Number(id) : undefined;
}

/** Where a story is written, for messages. */
export function sourceOf(id: string): string {
  return issueNumberOf(id) ? `#${id}` : storyPath(id);
}

export function storyPath(id: string): string {
  return `${STORIES_FOLDER}/${id}.md`;
}

/** An id is also a file name, part of a branch name and a word in a shell command. */
export function isStoryId(id: string): boolean {
  return /^[\p{L}\p{N}][\p{L}\p{M}\p{N}_.-]{0,59}$/u.test(id) && !/\.\.|\.$|\.lock$/.test(id);
}

/** The repository, as owner/name, and the number in the address of an issue or a pull request, or in owner/name#12. */
export function issueInUrl(argument: string): { repository: string; number: string } | undefined {
  const [, repository, number] =
    /^https?:\/\/[^/]+\/([^/]+\/[^/]+)\/(?:issues|pull)\/(\d+)(?:[/?#].*)?$/.exec(argument) ??
    /^([\w.-]+\/[\w.-]+)#(\d+)$/.exec(argument) ??
    [];
  return repository && number ? { repository, number } : undefined;
}

/** Takes an id, the path of its file as a shell completes it, or an issue's number or address. */
export function storyIdFrom(argument: string): string {
  const number = issueInUrl(argument)?.number ?? /^#?(\d+)$/.exec(argument)?.[1];
  if (number) return number.replace(/^0+(?=\d)/, '');
  return argument.replace(/^(?:.*[/\\])?stories[/\\]|^(?:story|feature)\//, '').replace(STORY_EXTENSION, '');
}

export function slugOf(title: string): string {
  const slug = title
    .normalize('NFKD')
    .replace(/(?<=[a-z])\p{M}+|['’]/giu, '')
    .normalize('NFC')
    .toLowerCase()
    .replace(/[^\p{L}\p{M}\p{N}]+/gu, '-')
    .replace(/^[-\p{M}]+|-$/gu, '');
  const letters = [...slug];
  const short =
    letters.length <= 40
      ? slug
      : letters
          .slice(0, 41)
          .join('')
          .replace(/-[^-]*$/, '');
  // A bare number names an issue.
  return /^\d*$/.test(short) ? `story${short && '-'}${short}` : short;
}

export function branchOf({ id, title }: Story, handOff: number, isEpic = false): string {
  const folder = isEpic ? 'feature' : 'story';
  const name = issueNumberOf(id) ? `${folder}/${id}-${slugOf(title)}` : `${folder}/${id}`;
  return handOff === 1 ? name : `${name}-${handOff}`;
}
