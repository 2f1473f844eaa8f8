// The draft's six KEMs: the schemes whose rows give a JWK name and an HPKE id.
import type { WasmImport } from '../backends/shipped.js';
import { loadScheme } from '../core/load.js';
import type { Family } from '../core/scheme.js';
import type { Kem, Lengths } from '../core/types.js';
import type { Uses } from '../families/definition.js';
import { hybridFamily } from '../families/hybrid.js';
import { mlKemFamily } from '../families/ml-kem.js';
import { nistHybridFamily } from '../families/nist-hybrid.js';
import { usesOf } from '../families/uses.js';
import { rethrow } from './errors.js';
import { nameOf } from './idl.js';

export interface KemFacts {
  /** As WebCrypto spells it. */
  readonly name: string;
  readonly lengths: Lengths;
  /** Only where WebCrypto has `spki` and `pkcs8`, which it defines by RFC 9935. */
  readonly der: Uses['der'];
  load(): Promise<Kem>;
}

function listAlgorithms(): KemFacts[] {
  const families: [Family, WasmImport][] = [
    [mlKemFamily, () => import('../../wasm/ml-kem.simd.wasm')],
    [hybridFamily, () => import('../../wasm/hybrid.simd.wasm')],
    [nistHybridFamily, () => import('../../wasm/nist-hybrid.simd.wasm')],
  ];
  return families.flatMap(([{ schemes, scalar }, simd]) =>
    schemes.flatMap((scheme) => {
      const { hpkeId, jwkNames, der } = usesOf(scheme.name);
      if (!hpkeId || !jwkNames) return [];
      let kem: Kem | undefined;
      return {
        name: jwkNames[0],
        lengths: scheme.lengths,
        der: der?.secret === 'choice' ? der : undefined,
        async load() {
          kem ??= await loadScheme(scheme, { simd, scalar }).catch((error) =>
            rethrow('NotSupportedError', error),
          );
          return kem;
        },
      };
    }),
  );
}

let algorithms: KemFacts[] | undefined;

/** Gives `undefined` for an algorithm that is left to the platform. */
export function findAlgorithm(algorithm: unknown): KemFacts | undefined {
  const wanted = nameOf(algorithm);
  algorithms ??= listAlgorithms();
  return algorithms.find(({ name }) => name === wanted);
}
