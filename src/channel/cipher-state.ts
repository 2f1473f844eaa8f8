import { KemError } from '../base/errors.js';
import {
  type Aead,
  allocateForSealing,
  KEY_BYTES,
  type Primitives,
  TAG_BYTES,
} from '../base/platform/primitives.js';

/** Noise's limit on any message, tag included. */
export const MAX_FRAME_BYTES = 65535;

const ivView = /* @__PURE__ */ new DataView(/* @__PURE__ */ new ArrayBuffer(12));

/** Four zero bytes, then the counter. One view serves all, since making one allocates. */
function ivOf(counter: number): Uint8Array {
  ivView.setBigUint64(4, BigInt(counter));
  return new Uint8Array(ivView.buffer).slice();
}

/** A key and its message counter. Calls must not overlap. */
export class CipherState {
  /** Exact up to 2^53: centuries of traffic, and far below the 2^64 - 1 that Noise reserves. */
  counter = 0;
  readonly #primitives: Primitives;
  #aead: Aead | undefined;

  /** Keys itself with the start of `material`, and wipes all of that. */
  constructor(primitives: Primitives, material: Uint8Array) {
    this.#primitives = primitives;
    this.#aead = primitives.aead(material.subarray(0, KEY_BYTES));
    material.fill(0);
  }

  seal(plaintext: Uint8Array, associated?: Uint8Array): Promise<Uint8Array> {
    const draft = allocateForSealing(plaintext.length);
    draft.set(plaintext);
    return this.sealDraft(draft, associated);
  }

  /** Uses up `draft`, which is a plaintext and then room for the tag. */
  async sealDraft(draft: Uint8Array, associated?: Uint8Array): Promise<Uint8Array> {
    return this.#live().seal(ivOf(this.counter++), draft, associated);
  }

  /** Gives `undefined` unless `sealed` is the next message under this key. */
  async open(sealed: Uint8Array, associated?: Uint8Array): Promise<Uint8Array | undefined> {
    if (sealed.length < TAG_BYTES) return undefined;
    return this.#live().open(ivOf(this.counter++), sealed, associated);
  }

  /** Replaces the key by a one-way function of it. The counter runs on. */
  async rekey(): Promise<void> {
    const reservedIv = new Uint8Array(12).fill(0xff, 4);
    const material = await this.#live().seal(reservedIv, allocateForSealing(KEY_BYTES));
    try {
      this.#live().destroy();
      this.#aead = this.#primitives.aead(material.subarray(0, KEY_BYTES));
    } finally {
      material.fill(0);
    }
  }

  destroy(): void {
    this.#aead?.destroy();
    this.#aead = undefined;
  }

  #live(): Aead {
    if (this.#aead) return this.#aead;
    throw new KemError('ERR_CHANNEL_CLOSED', 'The channel is closed and its keys are erased');
  }
}
