// RFC 8439's AEAD on the kernels. WebCrypto lacks it in Firefox and in Node 20.
import type { Host } from '../backends/host.js';
import { equalBytes } from '../base/bytes.js';
import { type Aead, TAG_BYTES } from '../base/platform/primitives.js';
import { CHACHA20_OPEN, CHACHA20_SEAL, POLY1305 } from './kernels.js';

/** Offsets in `cipher_io`, from native/hpke/cipher.h. */
const COUNTER = 32;
const NONCE = 36;
const MAC_KEY = 48;
const TAG = 80;
const DATA = 128;

const BLOCK_BYTES = 64;
/** A whole number of the widest vector's batches of blocks, which stays in the nearest cache. */
const PIECE_BYTES = 256 * BLOCK_BYTES;

/**
 * Seals or opens `input` into `output`, and returns the tag of the ciphertext. The two may overlap
 * if `output` starts no later than `input`.
 */
export function runCipher(
  host: Host,
  kernel: typeof CHACHA20_SEAL | typeof CHACHA20_OPEN,
  key: Uint8Array,
  nonce: Uint8Array,
  input: Uint8Array,
  output: Uint8Array,
  associated: Uint8Array = new Uint8Array(0),
): Uint8Array {
  const longest = Math.min(PIECE_BYTES, Math.max(32, associated.length, input.length));
  return host.withScratch(DATA + longest, (io) => {
    const call = (name: number, length: number) => host.hash(io, name, DATA + length, 0);
    function putNumber(at: number, size: number, value: number): void {
      for (let i = 0, rest = value; i < size; i++, rest = Math.floor(rest / 256)) io[at + i] = rest;
    }
    function putPiece(source: Uint8Array, at: number): number {
      const piece = source.subarray(at, at + PIECE_BYTES);
      io.set(piece, DATA);
      return piece.length;
    }

    // Block 0 of the keystream gives Poly1305's key. Until then that is zero, and so is the sum.
    io.set(key);
    io.set(nonce, NONCE);
    call(CHACHA20_OPEN, 32);
    io.copyWithin(MAC_KEY, DATA, DATA + 32);
    for (let at = 0; at < associated.length; at += PIECE_BYTES) {
      call(POLY1305, putPiece(associated, at));
    }
    for (let at = 0; at < input.length; at += PIECE_BYTES) {
      const length = putPiece(input, at);
      putNumber(COUNTER, 4, 1 + at / BLOCK_BYTES);
      call(kernel, length);
      output.set(io.subarray(DATA, DATA + length), at);
    }
    putNumber(DATA, 8, associated.length);
    putNumber(DATA + 8, 8, input.length);
    call(POLY1305, 16);
    return io.slice(TAG, TAG + TAG_BYTES);
  });
}

/** Wipes the tag that was computed, with which anyone could forge the message that was refused. */
export function isSameTag(computed: Uint8Array, received: Uint8Array): boolean {
  const isSame = equalBytes(computed, received);
  computed.fill(0);
  return isSame;
}

/** Its methods are synchronous, and `seal` works in place. */
export function chaCha20Poly1305(host: Host, bytes: Uint8Array): Aead {
  const key = new Uint8Array(bytes);
  return {
    seal(nonce, buffer, associated) {
      const body = buffer.subarray(0, -TAG_BYTES);
      buffer.set(runCipher(host, CHACHA20_SEAL, key, nonce, body, body, associated), body.length);
      return buffer;
    },
    open(nonce, sealed, associated) {
      const body = sealed.subarray(0, -TAG_BYTES);
      const plaintext = new Uint8Array(body.length);
      const tag = runCipher(host, CHACHA20_OPEN, key, nonce, body, plaintext, associated);
      if (isSameTag(tag, sealed.subarray(body.length))) return plaintext;
      plaintext.fill(0);
      return undefined;
    },
    destroy: () => void key.fill(0),
  };
}
