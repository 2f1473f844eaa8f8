// What is left to the platform's own crypto.subtle, which may be older than the draft.
import { requireSubtle } from '../base/platform/subtle.js';
import { stateOf } from './crypto-key.js';
import { failingAs, failure } from './errors.js';
import { nameOf } from './idl.js';

/** The algorithms that were there before the draft. Older platforms know their raw keys only as `raw`. */
export const CLASSIC_SECRETS = /^(AES-(CBC|CTR|GCM|KW)|HKDF|HMAC|PBKDF2)$/;
const CLASSIC_PAIRS = /^(ECDH|ECDSA|(ED|X)(25519|448)|RSA-(OAEP|PSS)|RSASSA-PKCS1-V1_5)$/;

type Method = (...args: unknown[]) => unknown;

const METHOD_NAMES = `encrypt decrypt sign verify digest generateKey deriveKey deriveBits importKey exportKey
  wrapKey unwrapKey getPublicKey encapsulateKey encapsulateBits decapsulateKey decapsulateBits`;

function bound(owner: unknown, name: string): Method | undefined {
  return (owner as Record<string, Method | undefined> | undefined)?.[name]?.bind(owner);
}

function readPlatform() {
  const subtle = globalThis.crypto?.subtle;
  const names = METHOD_NAMES.split(/\s+/);
  return {
    methods: subtle && new Map(names.map((name) => [name, bound(subtle, name)])),
    // Not by the global SubtleCrypto, which Node 20 defines anew when it is first read.
    supports: bound(subtle?.constructor, 'supports'),
  };
}

/**
 * Read on import, which comes before a program can put our methods in their place. Looking them up
 * at each call would then find ours, and never end.
 */
const original = /* @__PURE__ */ readPlatform();

let callingPolyfill = false;

/** Without a crypto.subtle on import, the one there now is a later polyfill, or is ours. */
function callPolyfill(method: string, args: unknown[]): unknown {
  const subtle = failingAs('NotSupportedError', () => requireSubtle(`This call of ${method}`));
  if (callingPolyfill) return undefined;
  callingPolyfill = true;
  try {
    return bound(subtle, method)?.(...args);
  } finally {
    callingPolyfill = false;
  }
}

export async function callPlatform<Result>(method: string, ...args: unknown[]): Promise<Result> {
  // The platform would say that it is no key at all.
  if (args.some(stateOf)) throw failure('InvalidAccessError', `A KEM's key cannot ${method}`);
  const { methods } = original;
  const result = methods ? methods.get(method)?.(...args) : callPolyfill(method, args);
  if (result) return result as Promise<Result>;
  throw failure(
    'NotSupportedError',
    `This platform has ${method} only for lattice-kem's algorithms`,
  );
}

/** Gives `undefined` on a platform that has no `SubtleCrypto.supports`. */
export function platformSupports(...args: unknown[]): boolean | undefined {
  return original.supports?.(...args) as boolean | undefined;
}

export function hasPlatform(): boolean {
  return !!(original.methods ?? globalThis.crypto?.subtle);
}

export function platformFormat(format: unknown, algorithm: unknown): unknown {
  if (format !== 'raw-secret' && format !== 'raw-public') return format;
  const classic = format === 'raw-secret' ? CLASSIC_SECRETS : CLASSIC_PAIRS;
  return classic.test(nameOf(algorithm)) ? 'raw' : format;
}
