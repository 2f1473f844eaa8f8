import type * as NodeCrypto from 'node:crypto';
import { discard } from './discard.js';
import { type Aead, PIECE_BYTES, type Primitives, TAG_BYTES } from './primitives.js';

const HASHES = { 'SHA-256': 'sha256', 'SHA-512': 'sha512' } as const;

/** One look-up costs about a microsecond, so its result is kept. */
let found: typeof NodeCrypto | undefined;
let foundBy: unknown;

/**
 * node:crypto, where the runtime has it. Its calls are synchronous, while each of WebCrypto's goes
 * through a thread pool. It is looked up, not imported, so that bundlers do not see it.
 */
export function nodeCrypto(): typeof NodeCrypto | undefined {
  const lookUp = globalThis.process?.getBuiltinModule;
  if (lookUp !== foundBy)
    [found, foundBy] = [globalThis.process?.getBuiltinModule?.('node:crypto'), lookUp];
  return found;
}

/** `update` allocates its result, so one call for a long message would hold a further copy of it. */
function inPieces(
  cipher: NodeCrypto.CipherGCM | NodeCrypto.DecipherGCM,
  input: Uint8Array,
  output: Uint8Array,
): Uint8Array {
  for (let at = 0; at < input.length; at += PIECE_BYTES) {
    const piece = cipher.update(input.subarray(at, at + PIECE_BYTES));
    output.set(piece, at);
    discard(piece);
  }
  return output;
}

/** Its methods are synchronous, and `seal` works in place. */
export function nodeAesGcm(crypto: typeof NodeCrypto, bytes: Uint8Array): Aead {
  const key = new Uint8Array(bytes);
  const name = key.length === 16 ? 'aes-128-gcm' : 'aes-256-gcm';
  return {
    seal(iv, buffer, associated) {
      const end = buffer.length - TAG_BYTES;
      const cipher = crypto.createCipheriv(name, key, iv);
      if (associated?.length) cipher.setAAD(associated);
      inPieces(cipher, buffer.subarray(0, end), buffer);
      cipher.final();
      buffer.set(cipher.getAuthTag(), end);
      return buffer;
    },
    open(iv, sealed, associated) {
      const end = sealed.length - TAG_BYTES;
      const cipher = crypto.createDecipheriv(name, key, iv);
      cipher.setAuthTag(sealed.subarray(end));
      if (associated?.length) cipher.setAAD(associated);
      const body = sealed.subarray(0, end);
      const plaintext =
        end > PIECE_BYTES ? inPieces(cipher, body, new Uint8Array(end)) : cipher.update(body);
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
}

export function nodePrimitives(): Primitives | undefined {
  const crypto = nodeCrypto();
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

    aead: (key) => nodeAesGcm(crypto, key),
  };
}
