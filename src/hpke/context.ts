// Many messages, and exported secrets, from one encapsulation.

import { requireBytes } from '../base/bytes.js';
import type { Bytes, OwnedBytes } from '../base/types.js';
import { innerKey } from '../core/crypto-key.js';
import { requireKem } from '../core/kem.js';
import type { CryptoKeyLike, Kem, PublicKey, SecretKey } from '../core/types.js';
import { copyForSealing, steady } from './keys.js';
import { CONTEXT_OPTIONS, copyOf, readSettings } from './options.js';
import { setUp } from './setup.js';
import type { ContextOptions, Recipient, Sender } from './types.js';

/** Runs tasks one after another, since each one's nonce depends on how the last one ended. */
class Turns {
  /** Set while a task runs or waits. It never rejects. */
  last: Promise<void> | undefined;

  /** Starts the task before it returns, unless `last` is set. */
  take<Result>(task: () => Promise<Result>): Promise<Result> {
    const result = this.last ? this.last.then(task) : task();
    const leave = () => {
      if (this.last === turn) this.last = undefined;
    };
    const turn = result.then(leave, leave);
    this.last = turn;
    return result;
  }
}

/** Encapsulates once, for any number of messages that the recipient opens in the same order. */
export async function createSender(
  kem: Kem,
  publicKey: Bytes | PublicKey | CryptoKeyLike,
  options?: ContextOptions,
): Promise<Sender> {
  const settings = readSettings(requireKem(kem), CONTEXT_OPTIONS, options);
  let enc!: OwnedBytes;
  const keys = await setUp(kem, settings, true, () => {
    const { ciphertext, sharedSecret } = kem.encapsulate(innerKey(publicKey, 'public'));
    enc = ciphertext;
    return sharedSecret;
  });
  const turns = new Turns();
  return Object.freeze<Sender>({
    enc,
    async seal(plaintext, aad) {
      const associated = copyOf(aad, 'aad');
      const buffer = copyForSealing(plaintext, 0);
      await turns.take(() => keys.seal(buffer, associated));
      return buffer;
    },
    export: async (context, length) => keys.export(context, length),
  });
}

/** Answers a `createSender`. A wrong key or option passes here, and makes every `open` fail. */
export async function createRecipient(
  kem: Kem,
  secretKey: SecretKey | CryptoKeyLike,
  enc: Bytes,
  options?: ContextOptions,
): Promise<Recipient> {
  const settings = readSettings(requireKem(kem), CONTEXT_OPTIONS, options);
  const keys = await setUp(kem, settings, true, () =>
    kem.decapsulate(enc, innerKey(secretKey, 'private')),
  );
  const turns = new Turns();
  return Object.freeze<Recipient>({
    async open(ciphertext, aad) {
      const associated = copyOf(aad, 'aad');
      const sealed = steady(requireBytes(ciphertext, 'ciphertext'), settings, !!turns.last);
      return turns.take(() => keys.open(sealed, associated));
    },
    export: async (context, length) => keys.export(context, length),
  });
}
