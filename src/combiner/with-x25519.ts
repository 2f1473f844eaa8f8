import simd from '../../wasm/hybrid.simd.wasm';
import type { Host } from '../backends/host.js';
import { loadHost } from '../backends/select.js';
import type { Engine } from '../core/engine.js';
import { createKem, internalsOf, type KemInternals, type KemTraits } from '../core/kem.js';
import { kernelEngine } from '../core/kernel-engine.js';
import { innerSchemeName, nestedHybridError } from '../core/lookup.js';
import type { Kem } from '../core/types.js';
import { bareX25519, hybridFamily } from '../families/hybrid.js';
import { combinerEngine, DIGEST_BYTES, SEED_BYTES, X25519_BYTES } from './combiner.js';

/** All the generic hybrids on a host share one, and with it the table of base point multiples. */
const x25519Engines = new WeakMap<Host, Engine>();

/** Each goes with its inner scheme, of which a program may make any number. */
const hybrids = new WeakMap<KemInternals, Kem>();

function x25519Engine(host: Host): Engine {
  const engine = x25519Engines.get(host) ?? kernelEngine(host, bareX25519);
  x25519Engines.set(host, engine);
  return engine;
}

function hybridTraits({ name, status, reusable, lengths, ciphertextHints }: KemTraits): KemTraits {
  const hints = Object.entries(ciphertextHints ?? {});
  return {
    name: `X25519+${name}`,
    status: status === 'insecure' ? status : 'research',
    reusable,
    lengths: {
      publicKey: lengths.publicKey + X25519_BYTES,
      secretKey: SEED_BYTES,
      ciphertext: lengths.ciphertext + X25519_BYTES,
      sharedSecret: DIGEST_BYTES,
      seed: SEED_BYTES,
      coins: lengths.coins + X25519_BYTES,
    },
    storedAsSeed: true,
    ciphertextHints: Object.fromEntries(
      hints.map(([length, hint]) => [Number(length) + X25519_BYTES, hint]),
    ),
  };
}

/**
 * Combines any scheme with X25519, on the same backend. The result is named `X25519+<name>`, and its
 * secret stays safe while either half holds. No other library speaks its format; with ML-KEM-768,
 * prefer X-Wing.
 *
 * @throws {KemError} `ERR_INVALID_TYPE` for anything but a `Kem`, `ERR_UNSUPPORTED_SCHEME` for one
 * that is a generic hybrid already, and `ERR_BACKEND_UNAVAILABLE`.
 * @example
 * const kem = await withX25519(await loadKem('FrodoKEM-976-AES'));
 */
export async function withX25519(kem: Kem): Promise<Kem> {
  const inner = internalsOf(kem);
  const traits = hybridTraits(inner.traits);
  if (innerSchemeName(inner.traits.name) !== undefined) throw nestedHybridError(traits.name);
  const host = await loadHost({ simd, scalar: hybridFamily.scalar }, inner.engine.host.backend);
  const hybrid =
    hybrids.get(inner) ?? createKem(traits, combinerEngine(traits.name, inner, x25519Engine(host)));
  hybrids.set(inner, hybrid);
  return hybrid;
}
