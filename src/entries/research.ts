export type { Analysis } from '../analysis/types.js';
export { KemError, type KemErrorCode } from '../base/errors.js';
export type { CustomParameters } from '../families/parameters.js';
export { type CountOptions, countFailures, type FailureCount } from '../research/count.js';
export { type CustomKemParameters, loadCustomKem } from '../research/custom-kem.js';
export { keyGenerator } from '../research/key-generator.js';
export {
  type Candidate,
  type SearchGoal,
  type SearchProgress,
  searchParameters,
} from '../research/search.js';
