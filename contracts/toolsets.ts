import * as z from 'zod';
import { TOOLSETS, type Toolset } from './operation.ts';

const CHOICES = `${TOOLSETS.join(', ')} or all`;

/** A choice of toolsets as a flag, a URL or a config file gives it: a list, or names with commas between them. */
export const toolsetSelection = z
  .preprocess(
    (given) =>
      String(given)
        .trim()
        .split(/\s*,\s*/),
    z.array(z.enum([...TOOLSETS, 'all'], { error: ({ input }) => `unknown toolset "${input}"; choose ${CHOICES}` })),
  )
  .transform((names): Toolset[] => TOOLSETS.filter((toolset) => names.includes(toolset) || names.includes('all')));
