export { type HashedJob, ParseResults } from '../../graph/parse-results.ts';
