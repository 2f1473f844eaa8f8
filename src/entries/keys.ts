export { KemError, type KemErrorCode } from '../base/errors.js';
export type { Jwk } from '../formats/jwk.js';
export type { KeyFormat } from '../keys/algorithms.js';
export { readCertificateKey } from '../keys/certificate.js';
export { fingerprint } from '../keys/fingerprint.js';
export { identifyKey, type KeyIdentity } from '../keys/identify.js';
export { decryptSecretKey, encryptSecretKey } from '../keys/passphrase.js';
export { readPublicKey, readSecretKey } from '../keys/read.js';
export type { KeyInput } from '../keys/scan.js';
export {
  type WriteKeyOptions,
  type WriteSecretKeyOptions,
  writePublicKey,
  writeSecretKey,
} from '../keys/write.js';
