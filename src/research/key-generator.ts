import { checkOptions } from '../base/arguments.js';
import { KemError } from '../base/errors.js';
import type { Table } from '../core/engine.js';
import { internalsOf } from '../core/kem.js';
import type { Kem, KeyPair } from '../core/types.js';
import { numberOption } from './options.js';

/** The wall clock can be set back, and the monotonic one stops in sleep, so the larger age counts. */
function stopwatch(): () => number {
  const [wall, monotonic] = [Date.now(), performance.now()];
  return () => Math.max(Date.now() - wall, performance.now() - monotonic);
}

/**
 * Makes key pairs with fresh secrets around one public polynomial or matrix, which is replaced once
 * it is `maxAgeMs` old. Whoever can afford to attack that one public part gets every key made with
 * it. It is for NewHope-USENIX, its Tor form, JarJar and the 2016 Frodo exchange.
 *
 * @throws {KemError} `ERR_UNSUPPORTED_SCHEME` for any other scheme, and `ERR_INVALID_TYPE` or
 * `ERR_INVALID_OPTION` for a bad argument.
 * @example
 * const nextKeyPair = keyGenerator(await loadKem('Frodo-Recommended'), { maxAgeMs: 60_000 });
 * const { publicKey, secretKey } = nextKeyPair();
 */
export function keyGenerator(kem: Kem, options: { readonly maxAgeMs: number }): () => KeyPair {
  const { traits, engine, generateKeyPair } = internalsOf(kem);
  checkOptions(options, ['maxAgeMs']);
  const maxAgeMs = numberOption(
    'maxAgeMs',
    options?.maxAgeMs,
    'a finite number of at least 0',
    (value) => value >= 0 && value < Infinity,
  );

  function newPublicPart(): { table: Table; age: () => number } {
    const age = stopwatch();
    const { publicKey, secretKey } = generateKeyPair();
    secretKey.destroy();
    const table = engine.precompute(publicKey, 'generate');
    if (table) return { table, age };
    throw new KemError(
      'ERR_UNSUPPORTED_SCHEME',
      `keyGenerator takes NewHope-USENIX, its Tor form, JarJar or a 2016 Frodo set, got ${traits.name}; use its generateKeyPair`,
    );
  }

  let current = newPublicPart();
  return () => {
    if (current.age() >= maxAgeMs) current = newPublicPart();
    return generateKeyPair(current.table);
  };
}
