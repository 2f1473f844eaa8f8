// The platform wraps only its own keys. An HMAC key may be any bytes, so one carries ours.
import { asciiBytes } from '../base/bytes.js';
import type { KemFacts } from './algorithms.js';
import type { KeyState } from './crypto-key.js';
import { failure } from './errors.js';
import { copyAlgorithm, nameOf } from './idl.js';
import { exportKey, importKey } from './import-export.js';
import { callPlatform, hasPlatform, platformSupports } from './platform.js';
import type { ModernKeyFormat, ModernKeyUsage } from './types.js';

const HMAC = { name: 'HMAC', hash: 'SHA-256' };
const CARRIER = [HMAC, true, ['sign']];

/** The ciphers that every platform wraps with, and the parameters that each one needs. */
const CLASSIC_WRAPPERS: Record<string, readonly string[]> = {
  'AES-CBC': ['iv'],
  'AES-CTR': ['counter', 'length'],
  'AES-GCM': ['iv'],
  'AES-KW': [],
  'RSA-OAEP': [],
};

export function canWrap(operation: 'wrapKey' | 'unwrapKey', algorithm: unknown): boolean {
  const needed = CLASSIC_WRAPPERS[nameOf(algorithm)];
  const classic = !!needed?.every((member) => Object(algorithm)[member] !== undefined);
  return platformSupports(operation, algorithm, HMAC) ?? (classic && hasPlatform());
}

export async function wrapKey(
  format: ModernKeyFormat,
  state: KeyState,
  wrappingKey: unknown,
  algorithm: unknown,
): Promise<ArrayBuffer> {
  const parameters = copyAlgorithm(algorithm);
  // AES-KW takes whole blocks of 8 bytes, and JSON may end in spaces.
  const block = nameOf(parameters) === 'AES-KW' ? 8 : 1;
  const exported = exportKey(format, state);
  const json = format === 'jwk' ? JSON.stringify(exported) : undefined;
  const bytes = json
    ? asciiBytes(json.padEnd(block * Math.ceil(json.length / block)))
    : new Uint8Array(exported as ArrayBuffer);
  const carrier = await callPlatform('importKey', 'raw', bytes, ...CARRIER).finally(() =>
    bytes.fill(0),
  );
  return callPlatform('wrapKey', 'raw', carrier, wrappingKey, parameters);
}

function parseJwk(bytes: Uint8Array): unknown {
  try {
    const jwk: unknown = JSON.parse(new TextDecoder().decode(bytes));
    if (typeof jwk === 'object') return jwk;
  } catch {
    // The parser's error is dropped, since its message quotes the key.
  }
  throw failure('DataError', 'The unwrapped key is not a JWK');
}

/** `wrapped` is the wrapped key, the unwrapping key and its algorithm. */
export async function unwrapKey(
  format: ModernKeyFormat,
  wrapped: readonly unknown[],
  facts: KemFacts,
  extractable: boolean,
  usages: readonly ModernKeyUsage[],
): Promise<CryptoKey> {
  const carrier = await callPlatform('unwrapKey', 'raw', ...wrapped, ...CARRIER);
  const bytes = new Uint8Array(await callPlatform<ArrayBuffer>('exportKey', 'raw', carrier));
  try {
    return importKey(
      format,
      format === 'jwk' ? parseJwk(bytes) : bytes,
      facts,
      extractable,
      usages,
    );
  } finally {
    bytes.fill(0);
  }
}
