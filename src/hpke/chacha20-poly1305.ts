// RFC 8439's AEAD on the kernels. WebCrypto lacks it in Firefox and in Node 20.
import type { Host } from '../backends/host.js';
import { equalBytes } from '../base/bytes.js';
import { type Aead, TAG_BYTES } from '../base/platform/primitives.js';
import { CHACHA20, POLY1305 } from './kernels.js';

/** Offsets in `cipher_io`, from native/hpke/kernels.c. */
const COUNTER = 32;
const NONCE = 36;
const MAC_KEY = 48;
const TAG = 80;
const DATA = 128;

const BLOCK_BYTES = 64;
/** A whole number of the widest vector's batches of blocks. */
const PIECE_BYTES = 248 * BLOCK_BYTES;

/** Its methods are synchronous, and `seal` works in place. */
export function chaCha20Poly1305(host: Host, bytes: Uint8Array): Aead {
  const key = new Uint8Array(bytes);

  /** Ciphers `input` into `output`, and returns the tag of whichever is the ciphertext. */
  function run(
    nonce: Uint8Array,
    input: Uint8Array,
    output: Uint8Array,
    sealing: boolean,
    associated: Uint8Array = new Uint8Array(0),
  ): Uint8Array {
    const longest = Math.min(PIECE_BYTES, Math.max(32, associated.length, input.length));
    return host.withScratch(DATA + longest, (io) => {
      const call = (kernel: number, length: number) => host.hash(io, kernel, DATA + length, 0);
      function putNumber(at: number, size: number, value: number): void {
        for (let i = 0, rest = value; i < size; i++, rest = Math.floor(rest / 256))
          io[at + i] = rest;
      }
      function putPiece(source: Uint8Array, at: number): number {
        const piece = source.subarray(at, at + PIECE_BYTES);
        io.set(piece, DATA);
        return piece.length;
      }

      io.set(key);
      io.set(nonce, NONCE);
      call(CHACHA20, 32);
      io.copyWithin(MAC_KEY, DATA, DATA + 32);
      for (let at = 0; at < associated.length; at += PIECE_BYTES) {
        call(POLY1305, putPiece(associated, at));
      }
      for (let at = 0; at < input.length; at += PIECE_BYTES) {
        const length = putPiece(input, at);
        putNumber(COUNTER, 4, 1 + at / BLOCK_BYTES);
        if (!sealing) call(POLY1305, length);
        call(CHACHA20, length);
        if (sealing) call(POLY1305, length);
        output.set(io.subarray(DATA, DATA + length), at);
      }
      putNumber(DATA, 8, associated.length);
      putNumber(DATA + 8, 8, input.length);
      call(POLY1305, 16);
      return io.slice(TAG, TAG + TAG_BYTES);
    });
  }

  return {
    seal(nonce, buffer, associated) {
      const end = buffer.length - TAG_BYTES;
      buffer.set(run(nonce, buffer.subarray(0, end), buffer, true, associated), end);
      return buffer;
    },
    open(nonce, sealed, associated) {
      const end = sealed.length - TAG_BYTES;
      const plaintext = new Uint8Array(end);
      const tag = run(nonce, sealed.subarray(0, end), plaintext, false, associated);
      if (equalBytes(tag, sealed.subarray(end))) return plaintext;
      tag.fill(0);
      plaintext.fill(0);
      return undefined;
    },
    destroy: () => void key.fill(0),
  };
}
