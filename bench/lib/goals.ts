// The ratios that the project holds itself to, picked out of a run's results.
import type { Backend } from 'lattice-kem';
import { BACKENDS, ringBaseline } from './selection.js';
import type { Row, SchemeResult } from './suite.js';

export interface Ratio {
  /** What is compared. Ratios with one label differ only in their scheme. */
  readonly label: string;
  readonly scheme: string;
  /** The median over rounds of how many times as fast the first named is. */
  readonly value: number;
  readonly goal: number | undefined;
}

const ORIGINAL_NEWHOPE = /^(NewHope-USENIX|JarJar|NewHope-\d+-C[PC]A)/;
const FASTEST_NPM = 'the fastest npm package';

const PEER_GOALS = [
  // scheme, peer, wasm-simd, native-avx2
  ['ML-KEM-768', FASTEST_NPM, 2.5, 5],
  ['ML-KEM-768', 'libcrux-ml-kem', 2, 3],
  ['ML-KEM-768', 'node:crypto', 2, 3],
  ['ML-KEM-768', 'WebCrypto', 2, undefined],
  ['X-Wing', 'libsodium-wrappers', 2, 4],
  ['X-Wing', 'WebCrypto', 1.2, undefined],
  ['MLKEM768-P256', '@noble/post-quantum', 5, undefined],
  ['MLKEM768-P256', 'WebCrypto', undefined, 3],
  ['MLKEM1024-P384', '@noble/post-quantum', 5, undefined],
  ['MLKEM1024-P384', 'WebCrypto', undefined, 3],
  ['NewHope-USENIX', FASTEST_NPM, 3, 6],
  ['FrodoKEM-976-SHAKE', '@oqs/liboqs-js', 4, 9],
  ['FrodoKEM-976-SHAKE', 'frodo-kem', undefined, undefined],
  ['FrodoKEM-976-AES', '@oqs/liboqs-js', 4, 35],
  ['FrodoKEM-976-AES', 'frodo-kem', undefined, undefined],
] as const;

function findPeer(rows: readonly Row[], peer: string): Row | undefined {
  return rows
    .filter((row) => (peer === FASTEST_NPM ? row.origin === 'npm' : row.name === peer))
    .toSorted((a, b) => a.microseconds.exchange.median - b.microseconds.exchange.median)[0];
}

function ratiosOf({ scheme, rows }: SchemeResult): Ratio[] {
  const ratios: Ratio[] = [];
  const add = (label: string, value: number | undefined, goal: number | undefined): void => {
    if (value !== undefined) ratios.push({ label, scheme, value, goal });
  };
  const ours = (backend: Backend, of = scheme): Row | undefined =>
    rows.find((row) => row.name === backend && row.scheme === of);

  add('wasm-simd vs wasm', ours('wasm')?.speedUpOf['wasm-simd']?.median, 2);
  const native = ours('wasm-simd')?.speedUpOf['native-avx2']?.median;
  if (ORIGINAL_NEWHOPE.test(scheme)) add('native-avx2 vs wasm-simd, original NewHope', native, 1.8);
  else add('native-avx2 vs wasm-simd', native, undefined);

  const baseline = ringBaseline(scheme);
  const slowestAllowed = /-Q(2017|1601)-/.test(scheme) ? 2 : 1.5;
  for (const backend of BACKENDS) {
    if (baseline) {
      const value = ours(backend, baseline)?.speedUpOf[backend]?.median;
      add(`${backend}, n = 1024 vs NewHope-1024`, value, 1 / slowestAllowed);
    }
    if (scheme === 'ML-KEM-768') {
      add(`${backend}, prepared key vs bytes`, ours(backend)?.preparedSpeedUp?.median, 1.8);
    }
  }

  for (const [, peer, simdGoal, nativeGoal] of PEER_GOALS.filter(([name]) => name === scheme)) {
    const row = findPeer(rows, peer);
    if (!row) continue;
    const rival = peer === FASTEST_NPM ? `fastest npm ${row.scheme} (${row.name})` : peer;
    add(`${scheme} wasm-simd vs ${rival}`, row.speedUpOf['wasm-simd']?.median, simdGoal);
    add(`${scheme} native-avx2 vs ${rival}`, row.speedUpOf['native-avx2']?.median, nativeGoal);
  }
  return ratios;
}

export function keyRatios(results: readonly SchemeResult[]): Ratio[] {
  return results.flatMap(ratiosOf);
}
