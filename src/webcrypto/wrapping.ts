// The platform wraps only its own keys. An HMAC key may be any bytes, so one carries ours.
import { asBytes, asciiBytes } from '../base/bytes.js';
import type { KemFacts } from './algorithms.js';
import type { KeyState } from './crypto-key.js';
import { failure } from './errors.js';
import { nameOf } from './idl.js';
import { exportKey, importKey } from './import-export.js';
import { callPlatform } from './platform.js';
import type { ModernKeyFormat, ModernKeyUsage } from './types.js';

const CARRIER = [{ name: 'HMAC', hash: 'SHA-256' }, true, ['sign']];

/** The platform reads a cipher's parameters only after the carrier is made, so they are copied. */
function snapshot(algorithm: unknown): unknown {
  if (typeof algorithm !== 'object') return algorithm;
  const copy: Record<string, unknown> = {};
  for (const member of [
    'name',
    'iv',
    'additionalData',
    'tagLength',
    'counter',
    'length',
    'label',
  ]) {
    const value: unknown = Reflect.get(Object(algorithm), member);
    if (value !== undefined) copy[member] = asBytes(value)?.slice() ?? value;
  }
  return copy;
}

export async function wrapKey(
  format: ModernKeyFormat,
  state: KeyState,
  wrappingKey: unknown,
  algorithm: unknown,
): Promise<ArrayBuffer> {
  const parameters = snapshot(algorithm);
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
