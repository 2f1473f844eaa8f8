// What one shared secret gives: a cipher with its nonces, and exported secrets.

import { allocating, type Host } from '../backends/host.js';
import { contentOf } from '../base/arguments.js';
import { KemError, wrongType } from '../base/errors.js';
import { type Aead, TAG_BYTES } from '../base/platform/primitives.js';
import type { OwnedBytes } from '../base/types.js';
import { enqueue } from '../core/queue.js';
import { NONCE_BYTES } from './kdf.js';
import type { Settings } from './options.js';

export function authenticationFailed(options?: { cause: unknown }): KemError {
  return new KemError(
    'ERR_AUTHENTICATION_FAILED',
    'The message cannot be opened: it is altered, cut short or out of order, or the key or an option (kdf, aead, info, aad, psk, kemId) is not what the sender used',
    options,
  );
}

/** A copy of a plaintext, with `offset` bytes before it and room for the tag after it. */
export function copyForSealing(plaintext: unknown, offset: number): OwnedBytes {
  const bytes = contentOf(plaintext, 'plaintext');
  try {
    const buffer = allocating(() => new Uint8Array(offset + bytes.length + TAG_BYTES));
    buffer.set(bytes, offset);
    return buffer;
  } finally {
    if (typeof plaintext === 'string') bytes.fill(0);
  }
}

/** Whether nothing can change the caller's ciphertext before a cipher that starts now is done. */
export function needsNoCopy(sealed: Uint8Array, { cipher }: Settings): boolean {
  return !!cipher?.synchronous && sealed.buffer instanceof ArrayBuffer;
}

/** For work that did not pass through the queue, so that a loop of it cannot freeze a page. */
export const letEventsRun = (): Promise<void> => enqueue(() => {});

/** node:crypto gives a `Buffer`, which a runtime may cut from a pool or make in another realm. */
function owned(bytes: Uint8Array): OwnedBytes {
  const { buffer } = bytes;
  if (buffer instanceof ArrayBuffer && buffer.byteLength === bytes.length) {
    return new Uint8Array(buffer);
  }
  const copy = new Uint8Array(bytes);
  bytes.fill(0);
  return copy;
}

/** Calls to `seal` and `open` must not overlap. */
export class Keys {
  readonly #host: Host;
  readonly #settings: Settings;
  readonly #aead: Aead | undefined;
  readonly #baseNonce: Uint8Array;
  readonly #exporter: Uint8Array | undefined;
  /** Exact up to 2^53, which is centuries of messages. */
  #sequence = 0;

  /** Wipes the shared secret. */
  constructor(host: Host, settings: Settings, sharedSecret: Uint8Array, exports: boolean) {
    let key: Uint8Array | undefined;
    try {
      const secrets = settings.kdf.schedule(host, settings, sharedSecret, exports);
      [key, this.#baseNonce, this.#exporter] = secrets;
      this.#aead = settings.cipher?.withKey(host, key);
    } finally {
      key?.fill(0);
      sharedSecret.fill(0);
    }
    this.#host = host;
    this.#settings = settings;
  }

  #cipher(): Aead {
    if (this.#aead) return this.#aead;
    throw new KemError('ERR_INVALID_OPTION', "To seal or open, aead must not be 'export-only'");
  }

  #nonce(): Uint8Array {
    const counter = new Uint8Array(NONCE_BYTES);
    new DataView(counter.buffer).setBigUint64(NONCE_BYTES - 8, BigInt(this.#sequence));
    return counter.map((byte, at) => byte ^ (this.#baseNonce[at] as number));
  }

  /** Seals a buffer in place, or else wipes it. */
  async seal(buffer: Uint8Array, aad: Uint8Array): Promise<void> {
    try {
      const sealed = await this.#cipher().seal(this.#nonce(), buffer, aad);
      if (sealed !== buffer) buffer.set(sealed);
      this.#sequence++;
    } catch (error) {
      buffer.fill(0);
      throw error;
    }
  }

  async open(sealed: Uint8Array, aad: Uint8Array): Promise<OwnedBytes> {
    const aead = this.#cipher();
    const plaintext = sealed.length >= TAG_BYTES && (await aead.open(this.#nonce(), sealed, aad));
    if (!plaintext) throw authenticationFailed();
    this.#sequence++;
    return owned(plaintext);
  }

  export(context: unknown, length: unknown): OwnedBytes {
    const { kdf, suite } = this.#settings;
    const bytes = contentOf(context, 'context');
    if (typeof length !== 'number') throw wrongType('length', 'a number', length);
    if (!Number.isInteger(length) || length < 0 || length > kdf.maxExport) {
      throw new KemError(
        'ERR_INVALID_LENGTH',
        `length must be an integer from 0 to ${kdf.maxExport} with this kdf, got ${length}`,
      );
    }
    return kdf.export(this.#host, suite, this.#exporter as Uint8Array, bytes, length);
  }

  destroy(): void {
    this.#aead?.destroy();
    this.#baseNonce.fill(0);
    this.#exporter?.fill(0);
  }
}
