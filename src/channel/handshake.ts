import { concatBytes } from '../base/bytes.js';
import { KemError, type KemErrorCode } from '../base/errors.js';
import { type Primitives, TAG_BYTES } from '../base/platform/primitives.js';
import type { KeyPair, SecretKey } from '../core/types.js';
import type { Ciphers } from './cipher-state.js';
import { messagesOf, protocolNameOf, type Suite, type Token } from './patterns.js';
import type { PinnedKey } from './static-keys.js';
import { SymmetricState } from './symmetric-state.js';

export interface HandshakeSettings extends Suite {
  readonly initiator: boolean;
  readonly prologue: Uint8Array;
  /** In rising order of position. */
  readonly psks: readonly { readonly position: number; readonly key: Uint8Array }[];
  readonly keyPair?: KeyPair | undefined;
  /** The responder's key in pqNK. */
  readonly pinned?: PinnedKey | undefined;
}

export const MISMATCH_HINT =
  'both sides need the same pattern, schemes, hash, psk and prologue, and matching keys (and a peer on version 0.1 needs flowControl: true)';

/** The pattern and the checks on options rule out a missing key. */
function present<Value>(value: Value | undefined): Value {
  if (value !== undefined) return value;
  throw new KemError('ERR_INVALID_OPTION', 'The pattern needs a key that was not given');
}

/** A KEM's refusal of bytes from the peer must not read as the caller's mistake. */
function blamePeer(cause: KemError): never {
  if (cause.code !== 'ERR_INVALID_KEY' && cause.code !== 'ERR_INVALID_CIPHERTEXT') throw cause;
  const message = `The peer sent an invalid key or ciphertext (${cause.message})`;
  throw new KemError('ERR_PROTOCOL', message, { cause });
}

/**
 * One side of a PQNoise handshake, with no I/O. Call `write` and `read` in turn, never overlapping,
 * until `isFinished`; then `split`. Call `destroy` at the end, and at once after any error.
 */
export class Handshake {
  readonly protocolName: string;
  readonly state: SymmetricState;
  /** In pqXX this is only a claim until the peer has sent a tag after decapsulating with it. */
  peerStaticKey: Uint8Array | undefined;
  readonly #settings: HandshakeSettings;
  readonly #messages: readonly Token[][];
  /** The shared secrets so far, which `destroy` wipes. */
  readonly #secrets: Uint8Array[] = [];
  #messagesDone = 0;
  #psksUsed = 0;
  #ephemeralKey: SecretKey | undefined;
  #peerEphemeralKey: Uint8Array | undefined;

  private constructor(settings: HandshakeSettings, primitives: Primitives) {
    const positions = settings.psks.map(({ position }) => position);
    this.protocolName = protocolNameOf(settings, positions);
    this.peerStaticKey = settings.pinned?.bytes;
    this.#settings = settings;
    this.#messages = messagesOf(settings.pattern, positions);
    this.state = new SymmetricState(primitives, settings.hash);
  }

  static async start(settings: HandshakeSettings, primitives: Primitives): Promise<Handshake> {
    const { pattern, initiator, prologue, pinned, keyPair } = settings;
    const handshake = new Handshake(settings, primitives);
    const { state } = handshake;
    await state.initialize(handshake.protocolName);
    await state.mixHash(prologue);
    const responderKey = initiator ? pinned?.bytes : keyPair?.publicKey;
    if (pattern === 'pqNK') await state.mixHash(present(responderKey));
    return handshake;
  }

  get isFinished(): boolean {
    return this.#messagesDone === this.#messages.length;
  }

  get isWriting(): boolean {
    return (this.#messagesDone % 2 === 0) === this.#settings.initiator;
  }

  async write(payload: Uint8Array = new Uint8Array(0)): Promise<Uint8Array> {
    const parts: Uint8Array[] = [];
    for (const token of this.#tokens()) {
      if (token === 'psk') await this.#mixPsk();
      else parts.push(await this.#writeToken(token));
    }
    parts.push(await this.state.seal(payload));
    this.#messagesDone++;
    return concatBytes(...parts);
  }

  /** Returns the payload. A message of the wrong length is refused before any KEM runs. */
  async read(message: Uint8Array, payloadLength = 0): Promise<Uint8Array> {
    const { fields, total } = this.#layout(payloadLength);
    if (message.length !== total) {
      throw this.#mismatch('ERR_PROTOCOL', `must be ${total} bytes, got ${message.length}`);
    }
    let offset = 0;
    for (const { token, length } of fields) {
      if (token === 'psk') await this.#mixPsk();
      else await this.#readToken(token, message.subarray(offset, offset + length));
      offset += length;
    }
    const payload = await this.#open(message.subarray(offset));
    this.#messagesDone++;
    return payload;
  }

  async split(): Promise<Ciphers> {
    const ciphers = await this.state.split();
    const [sending, receiving] = this.#settings.initiator ? ciphers : [ciphers[1], ciphers[0]];
    return { sending, receiving };
  }

  destroy(): void {
    this.state.destroy();
    this.#ephemeralKey?.destroy();
    for (const secret of this.#secrets) secret.fill(0);
  }

  #tokens(): readonly Token[] {
    return this.#messages[this.#messagesDone] ?? [];
  }

  #mismatch(code: KemErrorCode, fault: string): KemError {
    const subject = `Handshake message ${this.#messagesDone + 1} of ${this.protocolName}`;
    const reason = `Unless it was altered on the way, the settings differ: ${MISMATCH_HINT}`;
    return new KemError(code, `${subject} ${fault}. ${reason}`);
  }

  /** A sealed field gains a tag from the moment there is a key. */
  #layout(payloadLength: number): { fields: { token: Token; length: number }[]; total: number } {
    const { staticKem, ephemeralKem, psks } = this.#settings;
    let tag = this.state.hasKey ? TAG_BYTES : 0;
    const fields = this.#tokens().map((token) => {
      const length = {
        e: ephemeralKem.lengths.publicKey,
        ekem: ephemeralKem.lengths.ciphertext,
        s: staticKem.lengths.publicKey + tag,
        skem: staticKem.lengths.ciphertext + tag,
        psk: 0,
      }[token];
      if (token === 'e' ? psks.length > 0 : token !== 's') tag = TAG_BYTES;
      return { token, length };
    });
    return { fields, total: fields.reduce((sum, { length }) => sum + length, payloadLength + tag) };
  }

  async #writeToken(token: Exclude<Token, 'psk'>): Promise<Uint8Array> {
    const { staticKem, ephemeralKem, keyPair, pinned } = this.#settings;
    const { state } = this;
    switch (token) {
      case 'e': {
        const { publicKey, secretKey } = ephemeralKem.generateKeyPair();
        this.#ephemeralKey = secretKey;
        await this.#mixEphemeralKey(publicKey);
        return publicKey;
      }
      case 's':
        return state.seal(present(keyPair).publicKey);
      case 'ekem': {
        const encapsulating = ephemeralKem.encapsulateAsync(present(this.#peerEphemeralKey));
        const { ciphertext, sharedSecret } = await encapsulating.catch(blamePeer);
        await this.#mixEphemeralSecret(ciphertext, sharedSecret);
        return ciphertext;
      }
      case 'skem': {
        const { ciphertext, sharedSecret } = await (pinned
          ? staticKem.encapsulateAsync(pinned.key ?? pinned.bytes)
          : staticKem.encapsulateAsync(present(this.peerStaticKey)).catch(blamePeer));
        this.#secrets.push(sharedSecret);
        const sealed = await state.seal(ciphertext);
        await state.mixKeyAndHash(sharedSecret);
        return sealed;
      }
    }
  }

  async #readToken(token: Exclude<Token, 'psk'>, field: Uint8Array): Promise<void> {
    const { staticKem, ephemeralKem, keyPair } = this.#settings;
    switch (token) {
      case 'e':
        this.#peerEphemeralKey = field;
        return this.#mixEphemeralKey(field);
      case 's':
        this.peerStaticKey = await this.#open(field);
        return;
      case 'ekem': {
        const key = present(this.#ephemeralKey);
        const sharedSecret = await ephemeralKem.decapsulateAsync(field, key).catch(blamePeer);
        key.destroy();
        return this.#mixEphemeralSecret(field, sharedSecret);
      }
      case 'skem': {
        const ciphertext = await this.#open(field);
        const decapsulating = staticKem.decapsulateAsync(ciphertext, present(keyPair).secretKey);
        const sharedSecret = await decapsulating.catch(blamePeer);
        this.#secrets.push(sharedSecret);
        return this.state.mixKeyAndHash(sharedSecret);
      }
    }
  }

  async #mixEphemeralKey(publicKey: Uint8Array): Promise<void> {
    await this.state.mixHash(publicKey);
    if (this.#settings.psks.length > 0) await this.state.mixKey(publicKey);
  }

  async #mixEphemeralSecret(ciphertext: Uint8Array, sharedSecret: Uint8Array): Promise<void> {
    this.#secrets.push(sharedSecret);
    await this.state.mixHash(ciphertext);
    await this.state.mixKey(sharedSecret);
  }

  #mixPsk(): Promise<void> {
    return this.state.mixKeyAndHash(present(this.#settings.psks[this.#psksUsed++]).key);
  }

  async #open(sealed: Uint8Array): Promise<Uint8Array> {
    const plaintext = await this.state.open(sealed);
    if (plaintext) return plaintext;
    throw this.#mismatch('ERR_AUTHENTICATION_FAILED', 'has a wrong tag');
  }
}
