import { existsSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';

interface Found {
  /** The path with its links followed, as far as it exists. */
  real: string;
  kind?: 'folder' | 'file';
  /** The nearest folder above it that exists. */
  above: string;
}

export type Survey = (path: string) => Found;

/** Looks at each path once. A sandbox names about a hundred, most of them missing, in a few folders. */
export function newSurvey(): Survey {
  const known = new Map<string, Found>();
  const survey: Survey = (path) => {
    const found = known.get(path) ?? look(path);
    known.set(path, found);
    return found;
  };
  const look: Survey = (path) => {
    const folder = dirname(path);
    if (folder === path) return { real: path, kind: 'folder', above: path };
    const parent = survey(folder);
    const above = parent.kind === 'folder' ? folder : parent.above;
    if (parent.kind !== 'folder' || !existsSync(path)) return { real: join(parent.real, basename(path)), above };
    return { real: realpathSync.native(path), kind: statSync(path).isDirectory() ? 'folder' : 'file', above };
  };
  return survey;
}
