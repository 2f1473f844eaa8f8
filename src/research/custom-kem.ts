import { loadHost } from '../backends/select.js';
import { createKem } from '../core/kem.js';
import { kernelEngine } from '../core/kernel-engine.js';
import { readLoadOptions } from '../core/load.js';
import type { Kem, LoadOptions } from '../core/types.js';
import { families } from '../families/catalog.js';
import type { CustomParameters } from '../families/parameters.js';
import type { Form } from '../families/ring.js';
import { customScheme } from './definition.js';

/** What `analyze` takes. `form` is `'CCA'` by default, but the kind `frodo` has only `'CPA'`. */
export type CustomKemParameters = CustomParameters & { readonly form?: Form | undefined };

/**
 * Runs parameters of your own on the shipped kernels. Nobody has studied the result, so its status
 * is `insecure`, and it needs `allowInsecure`.
 *
 * @throws {KemError} `ERR_INVALID_PARAMETERS` for a set that the kernels cannot run,
 * `ERR_INSECURE_SCHEME` without `allowInsecure`, and what `loadKem` throws for options and backends.
 * @example
 * const parameters = { kind: 'ring', n: 512, q: 3457, etaSecret: 2, etaError: 2, t: 8 } as const;
 * const kem = await loadCustomKem(parameters, { allowInsecure: true });
 */
export async function loadCustomKem(
  parameters: CustomKemParameters,
  options: LoadOptions,
): Promise<Kem> {
  const scheme = customScheme(parameters);
  const backend = readLoadOptions(scheme, options);
  const [{ scalar }, simd] = families.find(([{ schemes }]) =>
    schemes.some(({ construction }) => construction === scheme.construction),
  ) as (typeof families)[number];
  return createKem(scheme, kernelEngine(await loadHost({ simd, scalar }, backend), scheme));
}
