export { subtle, supports } from '../webcrypto/subtle.js';
export type * from '../webcrypto/types.js';
