export { KemError, type KemErrorCode } from '../errors.js';
export type { Jwk } from '../keys/jwk.js';
export { type KeyInput, readPublicKey, readSecretKey } from '../keys/read.js';
export {
  type KeyFormat,
  type WriteSecretKeyOptions,
  writePublicKey,
  writeSecretKey,
} from '../keys/write.js';
