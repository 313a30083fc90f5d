import { fileURLToPath } from 'node:url';

/** The `handrail` command of this build, which lies beside every bundle. */
export const handrailScript = () => fileURLToPath(new URL('handrail.cjs', import.meta.url));
