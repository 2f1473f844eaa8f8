// Many messages, and exported secrets, from one encapsulation.

import { requireBytes } from '../base/bytes.js';
import { KemError } from '../base/errors.js';
import type { Bytes, OwnedBytes } from '../base/types.js';
import { innerKey } from '../core/crypto-key.js';
import { requireKem } from '../core/kem.js';
import { DISPOSE } from '../core/key-objects.js';
import type { CryptoKeyLike, Kem, PublicKey, SecretKey } from '../core/types.js';
import { copyForSealing, type Keys, letEventsRun, needsNoCopy } from './keys.js';
import { CONTEXT_OPTIONS, copyOf, readSettings } from './options.js';
import { setUp } from './setup.js';
import type { Context, ContextOptions, Recipient, Sender } from './types.js';

/** Runs tasks one after another, since each one's nonce depends on how the last one ended. */
class Turns {
  /** Set while a task runs or waits. It never rejects. */
  last: Promise<void> | undefined;
  isEnded = false;

  /** Starts the task before it returns, unless `last` is set. */
  take<Result>(task: () => Promise<Result>): Promise<Result> {
    const result = (this.last ? this.last.then(task) : task()).finally(letEventsRun);
    const leave = () => {
      if (this.last === turn) this.last = undefined;
    };
    const turn = result.then(leave, leave);
    this.last = turn;
    return result;
  }

  requireLive(): void {
    if (!this.isEnded) return;
    throw new KemError('ERR_KEY_DESTROYED', 'Expected a live HPKE context, got a destroyed one');
  }
}

function contextOf(keys: Keys, turns: Turns): Context {
  function destroy(): void {
    turns.isEnded = true;
    if (turns.last) turns.last.then(() => keys.destroy());
    else keys.destroy();
  }
  return {
    async export(context, length) {
      turns.requireLive();
      return keys.export(context, length);
    },
    destroy,
    [DISPOSE]: destroy,
  };
}

/**
 * Encapsulates once, for any number of messages that the recipient opens in the same order.
 *
 * @throws as `seal` does.
 */
export async function createSender(
  kem: Kem,
  publicKey: Bytes | PublicKey | CryptoKeyLike,
  options?: ContextOptions,
): Promise<Sender> {
  const settings = readSettings(requireKem(kem), CONTEXT_OPTIONS, options);
  let enc!: OwnedBytes;
  const keys = await setUp(kem, settings, true, async () => {
    const { ciphertext, sharedSecret } = await kem.encapsulateAsync(innerKey(publicKey, 'public'));
    enc = ciphertext;
    return sharedSecret;
  });
  const turns = new Turns();
  return Object.freeze<Sender>({
    ...contextOf(keys, turns),
    enc,
    async seal(plaintext, aad) {
      turns.requireLive();
      const associated = copyOf(aad, 'aad');
      const buffer = copyForSealing(plaintext, 0);
      await turns.take(() => keys.seal(buffer, associated));
      return buffer;
    },
  });
}

/**
 * Answers a `createSender`. A wrong key or option passes here, and makes every `open` fail.
 *
 * @throws `ERR_INVALID_LENGTH` or `ERR_INVALID_CIPHERTEXT` if the scheme refuses `enc`, and as `seal`
 * does for the scheme and the options.
 */
export async function createRecipient(
  kem: Kem,
  secretKey: SecretKey | CryptoKeyLike,
  enc: Bytes,
  options?: ContextOptions,
): Promise<Recipient> {
  const settings = readSettings(requireKem(kem), CONTEXT_OPTIONS, options);
  const keys = await setUp(kem, settings, true, () =>
    kem.decapsulateAsync(enc, innerKey(secretKey, 'private')),
  );
  const turns = new Turns();
  return Object.freeze<Recipient>({
    ...contextOf(keys, turns),
    async open(ciphertext, aad) {
      turns.requireLive();
      const associated = copyOf(aad, 'aad');
      const bytes = requireBytes(ciphertext, 'ciphertext');
      const sealed = !turns.last && needsNoCopy(bytes, settings) ? bytes : bytes.slice();
      return turns.take(() => keys.open(sealed, associated));
    },
  });
}
