export { subtle } from '../webcrypto/subtle.js';
export { supports } from '../webcrypto/supports.js';
export type * from '../webcrypto/types.js';
