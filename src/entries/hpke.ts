export { KemError, type KemErrorCode } from '../base/errors.js';
export { createRecipient, createSender } from '../hpke/context.js';
export { deriveKeyPair } from '../hpke/derive.js';
export { open, seal } from '../hpke/one-shot.js';
export type * from '../hpke/types.js';
