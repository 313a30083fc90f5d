// What no chatting agent may run or read.
export const PEOPLE_ONLY = [
  'approve',
  'reject',
  'retry',
  'ship',
  'resume',
  'loops apply',
  'loops resume',
  'story answer',
  'team join',
  'team key',
];

/** In the state folder. The rest stays open, since Handrail's own runs work there under the same settings. */
export const SECRET_PATHS = ['key', 'team/membership.json', 'engine/**', 'repositories/*/*/**/private/*.json'];

/** The people-only command that a shell's command line runs, if it runs one. */
export function peopleOnlyIn(command: string): string | undefined {
  const verbs = PEOPLE_ONLY.join('|').replaceAll(' ', '\\s+');
  const start = String.raw`(?:^|[;&|(\n\x60]|\s-\w*c\s+["'])\s*(?:(?:\w+=\S*|env|npx|node|exec|command|sudo|-\S+(?:\s+[A-Z_]+)?)\s+)*`;
  return new RegExp(
    `${start}["']?(?:[^\\s;&|]*/)?handrail(?:\\.c?js)?["']?\\s+(?:--json\\s+)?(${verbs})(?![\\w-]| +--help)`,
  ).exec(command)?.[1];
}

export function namesKey(text: string, chosenHome: string | undefined): boolean {
  return (
    /(?:(?:share|Support)\/handrail|\$\{?HANDRAIL_HOME\}?)["']?\/(?:key|team\/membership)\b/.test(text) ||
    (!!chosenHome && ['key', 'team/membership'].some((file) => text.includes(`${chosenHome}/${file}`)))
  );
}
