/** No path is this long, and picomatch throws on globs that are far longer. */
export const LONGEST_GLOB = 2000;

export const canCompile = (glob: string) => glob !== '' && glob.length <= LONGEST_GLOB;
