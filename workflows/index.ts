export { draft } from './draft.ts';
export { forge } from './forge.ts';
export { loop } from './loop.ts';
export { originate } from './originate.ts';
export { repair } from './repair.ts';
export { story } from './story.ts';
export { teamMember, teamRequest } from './team.ts';
export { verifyEnv } from './verify-env.ts';
