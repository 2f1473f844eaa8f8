export { KemError, type KemErrorCode } from '../base/errors.js';
export type { KeyFormat } from '../keys/algorithms.js';
export { readCertificateKey } from '../keys/certificate.js';
export type { KeyInput } from '../keys/detect.js';
export { fingerprint, identifyKey, type KeyIdentity } from '../keys/identify.js';
export type { Jwk } from '../keys/jwk.js';
export { decryptSecretKey, encryptSecretKey } from '../keys/passphrase.js';
export { readPublicKey, readSecretKey } from '../keys/read.js';
export { type WriteSecretKeyOptions, writePublicKey, writeSecretKey } from '../keys/write.js';
