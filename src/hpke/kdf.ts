// HPKE's labelled derivations and key schedules: draft-ietf-hpke-hpke, sections 4 and 5.

import { hash, type Part } from '../backends/hash.js';
import type { Host } from '../backends/host.js';
import type { OwnedBytes } from '../base/types.js';
import { SHAKE256 } from './kernels.js';

export const NONCE_BYTES = 12;
export const MAX_UINT16 = 0xffff;
/** From native/hash/sha2.h. */
export const HMAC_KEY_BYTES = 64;

const VERSION = 'HPKE-v1';

/** What both sides must agree on. In base mode, `psk` and `pskId` are empty. */
export interface Agreement {
  /** "HPKE", and then the ids of the KEM, the KDF and the AEAD. */
  readonly suite: string;
  /** 0 for a suite that only exports. */
  readonly keyBytes: number;
  readonly info: Uint8Array;
  readonly psk: Uint8Array;
  readonly pskId: Uint8Array;
}

export type Secrets = [key: Uint8Array, baseNonce: Uint8Array, exporter: Uint8Array | undefined];

export interface Kdf {
  readonly id: number;
  /** The most bytes in `info` or either part of `psk`. */
  readonly maxInput: number;
  readonly maxExport: number;
  /** Leaves out the exporter secret unless `exports`, where that saves work. */
  schedule(host: Host, agreement: Agreement, sharedSecret: Uint8Array, exports: boolean): Secrets;
  export(
    host: Host,
    suite: string,
    exporter: Uint8Array,
    context: Part,
    length: number,
  ): OwnedBytes;
}

/** Two big-endian bytes, as a `Part`. */
export function uint16(value: number): string {
  return String.fromCharCode(value >> 8, value & 0xff);
}

const modeOf = ({ psk }: Agreement): string => (psk.length > 0 ? '\x01' : '\0');

/** `key` has at most `HMAC_KEY_BYTES`. */
export function hmac(host: Host, kernel: number, key: Part, message: Part[], length: number) {
  return hash(host, kernel, [key, new Uint8Array(HMAC_KEY_BYTES - key.length), ...message], length);
}

export function twoStageKdf(id: number, kernel: number, hashBytes: number): Kdf {
  const extract = (host: Host, suite: string, salt: Part, label: string, input: Part) =>
    hmac(host, kernel, salt, [VERSION, suite, label, input], hashBytes);

  /** An empty input is the usual one, and its digest is a public constant of the suite. */
  const constants = new Map<string, Uint8Array>();
  function digest(host: Host, suite: string, label: string, input: Uint8Array): Uint8Array {
    if (input.length > 0) return extract(host, suite, '', label, input);
    const name = suite + label;
    const constant = constants.get(name) ?? extract(host, suite, '', label, input);
    constants.set(name, constant);
    return constant;
  }

  function expand(
    host: Host,
    suite: string,
    key: Part,
    label: string,
    info: Part[],
    length: number,
  ) {
    const labelled = [uint16(length), VERSION, suite, label, ...info];
    if (length <= hashBytes) return hmac(host, kernel, key, [...labelled, '\x01'], length);
    const output = new Uint8Array(length);
    for (let at = 0; at < length; at += hashBytes) {
      const previous = output.subarray(Math.max(0, at - hashBytes), at);
      const message = [previous, ...labelled, String.fromCharCode(at / hashBytes + 1)];
      const block = hmac(host, kernel, key, message, Math.min(hashBytes, length - at));
      output.set(block, at);
      block.fill(0);
    }
    return output;
  }

  return {
    id,
    maxInput: Number.POSITIVE_INFINITY,
    maxExport: 255 * hashBytes,
    schedule(host, agreement, sharedSecret, exports) {
      const { suite, keyBytes, info, psk, pskId } = agreement;
      const context = [
        modeOf(agreement),
        digest(host, suite, 'psk_id_hash', pskId),
        digest(host, suite, 'info_hash', info),
      ];
      const secret = extract(host, suite, sharedSecret, 'secret', psk);
      try {
        return [
          expand(host, suite, secret, 'key', context, keyBytes),
          expand(host, suite, secret, 'base_nonce', context, keyBytes && NONCE_BYTES),
          exports ? expand(host, suite, secret, 'exp', context, hashBytes) : undefined,
        ];
      } finally {
        secret.fill(0);
      }
    },
    export: (host, suite, exporter, context, length) =>
      expand(host, suite, exporter, 'sec', [context], length),
  };
}

const prefixed = (part: Part): Part[] => [uint16(part.length), part];

/** What LabeledDerive puts between its input and its context. */
function labelOf(suite: string, label: string, length: number): Part[] {
  return [VERSION, suite, ...prefixed(label), uint16(length)];
}

export function oneStageKdf(id: number, kernel: number, hashBytes: number): Kdf {
  return {
    id,
    maxInput: MAX_UINT16,
    maxExport: MAX_UINT16,
    schedule(host, agreement, sharedSecret) {
      const { suite, keyBytes, info, psk, pskId } = agreement;
      const nonceEnd = keyBytes && keyBytes + NONCE_BYTES;
      const length = nonceEnd + hashBytes;
      const input = [psk, sharedSecret].flatMap(prefixed);
      const context = [modeOf(agreement), ...prefixed(pskId), ...prefixed(info)];
      const parts = [...input, ...labelOf(suite, 'secret', length), ...context];
      const all = hash(host, kernel, parts, length);
      const secrets: Secrets = [
        all.slice(0, keyBytes),
        all.slice(keyBytes, nonceEnd),
        all.slice(nonceEnd),
      ];
      all.fill(0);
      return secrets;
    },
    export: (host, suite, exporter, context, length) =>
      hash(host, kernel, [exporter, ...labelOf(suite, 'sec', length), context], length),
  };
}

/** The private key of DeriveKeyPair in draft-ietf-hpke-pq, which is the same for every KDF. */
export function deriveSeed(host: Host, kemId: number, ikm: Uint8Array, length: number): OwnedBytes {
  const label = labelOf(`KEM${uint16(kemId)}`, 'DeriveKeyPair', length);
  return hash(host, SHAKE256, [ikm, ...label], length);
}
