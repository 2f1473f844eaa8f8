import type * as NodeCrypto from 'node:crypto';
import { type Primitives, TAG_BYTES } from './primitives.js';

const HASHES = { 'SHA-256': 'sha256', 'SHA-512': 'sha512' } as const;

/**
 * node:crypto, where the runtime has it. Its calls are synchronous, while each of WebCrypto's goes
 * through a thread pool. It is looked up, not imported, so that bundlers do not see it.
 */
export function nodePrimitives(): Primitives | undefined {
  const crypto: typeof NodeCrypto | undefined =
    globalThis.process?.getBuiltinModule?.('node:crypto');
  if (!crypto) return undefined;
  return {
    digest: (hash, first, second) =>
      crypto.createHash(HASHES[hash]).update(first).update(second).digest(),

    // Not hkdfSync: it is slower on Node 20, and keeps a copy of the input that cannot be wiped.
    hkdf(hash, salt, input, count) {
      const key = crypto.createHmac(HASHES[hash], salt).update(input).digest();
      const blocks: Uint8Array[] = [];
      for (let index = 1; index <= count; index++) {
        const hmac = crypto.createHmac(HASHES[hash], key);
        const previous = blocks.at(-1);
        if (previous) hmac.update(previous);
        blocks.push(hmac.update(String.fromCharCode(index)).digest());
      }
      key.fill(0);
      return blocks;
    },

    aead(bytes) {
      const key = new Uint8Array(bytes);
      return {
        seal(iv, draft, associated) {
          const end = draft.length - TAG_BYTES;
          const cipher = crypto.createCipheriv('aes-256-gcm', key, iv);
          if (associated) cipher.setAAD(associated);
          draft.set(cipher.update(draft.subarray(0, end)));
          cipher.final();
          draft.set(cipher.getAuthTag(), end);
          return draft;
        },
        open(iv, sealed, associated) {
          const end = sealed.length - TAG_BYTES;
          const cipher = crypto.createDecipheriv('aes-256-gcm', key, iv);
          cipher.setAuthTag(sealed.subarray(end));
          if (associated) cipher.setAAD(associated);
          const plaintext = cipher.update(sealed.subarray(0, end));
          try {
            cipher.final();
            return plaintext;
          } catch {
            plaintext.fill(0);
            return undefined;
          }
        },
        destroy: () => void key.fill(0),
      };
    },
  };
}
