import { concatBytes } from '../bytes.js';
import { type Aead, HASH_BYTES, type Primitives, TAG_BYTES, unshared } from './primitives.js';
import { requireSubtle } from './subtle.js';

function gcm(iv: Uint8Array, associated?: Uint8Array): AesGcmParams {
  const parameters = { name: 'AES-GCM', iv: unshared(iv) };
  return associated?.length ? { ...parameters, additionalData: unshared(associated) } : parameters;
}

/** Its methods read their arguments only after they have returned. */
export function webAesGcm(subtle: SubtleCrypto, bytes: Uint8Array): Aead {
  // Wiped only after the import: a polyfill that read it late would get a key of zeros.
  const copy = new Uint8Array(bytes);
  const wipe = () => copy.fill(0);
  const key = subtle.importKey('raw', copy, 'AES-GCM', false, ['encrypt', 'decrypt']);
  key.then(wipe, wipe); // a failure is for the first call that waits for the key
  return {
    async seal(iv, buffer, associated) {
      const plaintext = buffer.subarray(0, -TAG_BYTES);
      const sealing = subtle.encrypt(gcm(iv, associated), await key, unshared(plaintext));
      return new Uint8Array(await sealing);
    },
    async open(iv, sealed, associated) {
      const opening = subtle.decrypt(gcm(iv, associated), await key, unshared(sealed));
      return opening.then(
        (plaintext) => new Uint8Array(plaintext),
        () => undefined,
      );
    },
    // A CryptoKey cannot be wiped. It cannot be exported either, and goes with this object.
    destroy() {},
  };
}

export function webPrimitives(): Primitives {
  const subtle = requireSubtle('The channel');
  return {
    async digest(hash, first, second) {
      return new Uint8Array(await subtle.digest(hash, concatBytes(first, second)));
    },

    async hkdf(hash, salt, input, count) {
      const size = HASH_BYTES[hash];
      const parameters = { name: 'HKDF', hash, salt: unshared(salt), info: new Uint8Array(0) };
      const key = await subtle.importKey('raw', unshared(input), 'HKDF', false, ['deriveBits']);
      const output = await subtle.deriveBits(parameters, key, 8 * size * count);
      return Array.from({ length: count }, (_, at) => new Uint8Array(output, at * size, size));
    },

    aead: (key) => webAesGcm(subtle, key),
  };
}
