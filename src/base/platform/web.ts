import { concatBytes } from '../bytes.js';
import { type Aead, type Primitives, TAG_BYTES, unshared } from './primitives.js';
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

    // Made of HMAC, since Firefox 115's own HKDF refuses the empty input that ends a handshake.
    async hkdf(hash, salt, input, count) {
      const keyed = async (bytes: Uint8Array) => {
        const algorithm = { name: 'HMAC', hash };
        const key = await subtle.importKey('raw', unshared(bytes), algorithm, false, ['sign']);
        return async (data: Uint8Array) =>
          new Uint8Array(await subtle.sign('HMAC', key, unshared(data)));
      };
      const extracted = await (await keyed(salt))(input);
      const expand = await keyed(extracted).finally(() => extracted.fill(0));
      const blocks: Uint8Array[] = [];
      while (blocks.length < count) {
        const data = concatBytes(...blocks.slice(-1), Uint8Array.of(blocks.length + 1));
        blocks.push(await expand(data).finally(() => data.fill(0)));
      }
      return blocks;
    },

    aead: (key) => webAesGcm(subtle, key),
  };
}
