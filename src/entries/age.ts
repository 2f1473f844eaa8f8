export { decrypt, encrypt } from '../age/messages.js';
export { openFile } from '../age/open-file.js';
export { decryptStream, encryptStream } from '../age/streams.js';
export type * from '../age/types.js';
export { KemError, type KemErrorCode } from '../base/errors.js';
