export interface Outline {
  title: string;
  body: string;
  criteria: string[];
  /** `null` leaves the section out. */
  files: string[] | null;
}

/** The text of a new story file. What the outline lacks becomes a prompt for its author. */
export function storyMarkdown({ title, body, criteria, files }: Outline): string {
  const sections = [
    `# ${title.replace(/\s+/g, ' ')}`,
    body || '<!-- What is wanted, and why. -->',
    criteriaSection(criteria),
    ...(files
      ? [`## Files\n${bullets(files) || '<!-- Optional: list paths or globs, and nothing else may change. -->'}`]
      : []),
  ];
  return `${sections.join('\n\n')}\n`;
}

export function criteriaSection(criteria: string[]): string {
  return `## Acceptance criteria\n${bullets(criteria) || '- TODO: a result that a test could show, with a real example'}`;
}

function bullets(items: string[]): string {
  return items.map((item) => `- ${item.trim().replace(/\s+/g, (gap) => (gap.includes('\n') ? ' ' : gap))}`).join('\n');
}

/** What Markdown would drop from a heading. */
const MARKS = /[\\`*[\]<&#]|\b_|_\b/g;

/** A story of another's words. Its text is quoted, so that a heading in it cannot become a section of the story. */
export function quotedOutline({ title, body, criteria }: Omit<Outline, 'files'>): string {
  return storyMarkdown({
    title: title.replace(MARKS, '\\$&'),
    body: body.trim().replace(/^(?=.)|^(?=\n)/gm, '> '),
    criteria,
    files: null,
  });
}
