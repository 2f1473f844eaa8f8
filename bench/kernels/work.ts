// What one whole exchange has to compute, counted from each scheme's definition.
import { type KemName, type Lengths, schemes } from 'lattice-kem';

/** The Keccak permutations of one operation. */
export interface Hashing {
  readonly total: number;
  /** The most that must run one after another. Lanes cannot shorten this. */
  readonly chain: number;
}

/** A probe of primitives.c. */
export type Unit =
  'chacha20_4096' | 'x25519_exchange' | 'aes_strip' | 'strip_times_secret' | 'secret_times_strip';

export interface Work {
  /** For generating, encapsulating and decapsulating. */
  readonly hashing: readonly Hashing[];
  readonly units: Partial<Record<Unit, number>>;
  /** Frodo's n. */
  readonly width?: number;
}

/** Bytes per permutation. SHA3-256 has the rate of SHAKE256. */
const SHAKE128 = 168;
const SHAKE256 = 136;
const SHA3_512 = 72;

export function hash(rate: number, inputBytes: number, outputBytes: number): Hashing {
  const total = Math.floor(inputBytes / rate) + Math.ceil(outputBytes / rate);
  return { total, chain: total };
}

const sum = (values: readonly number[]): number => values.reduce((a, b) => a + b, 0);

function inTurn(...parts: Hashing[]): Hashing {
  return {
    total: sum(parts.map(({ total }) => total)),
    chain: sum(parts.map(({ chain }) => chain)),
  };
}

function together(...parts: Hashing[]): Hashing {
  return { total: inTurn(...parts).total, chain: Math.max(...parts.map(({ chain }) => chain)) };
}

function copies(count: number, { total, chain }: Hashing): Hashing {
  return { total: count * total, chain: count && chain };
}

/** The least time for some hashing, given the times of one permutation and of one in every lane. */
export function hashingTime(
  { total, chain }: Hashing,
  lanes: number,
  oneTime: number,
  lanesTime: number,
): number {
  if (lanes === 1) return total * Math.min(oneTime, lanesTime);
  if (total >= chain * lanes) return (total / lanes) * lanesTime;
  const wideSteps = (total - chain) / (lanes - 1);
  return wideSteps * lanesTime + (chain - wideSteps) * Math.min(oneTime, lanesTime);
}

function lengthsOf(name: KemName): Lengths {
  return (schemes.find((scheme) => scheme.name === name) as { lengths: Lengths }).lengths;
}

/** A secret key keeps its matrix, so decapsulation does not expand it again. */
function mlKem768(): [Hashing, Hashing, Hashing] {
  const { publicKey, ciphertext } = lengthsOf('ML-KEM-768');
  const k = 3;
  const matrix = copies(k * k, hash(SHAKE128, 34, 256 * 1.5 * (4096 / 3329)));
  const noise = (count: number): Hashing => copies(count, hash(SHAKE256, 33, 128));
  const keyHash = hash(SHAKE256, publicKey, 32);
  const coinsAndNoise = inTurn(hash(SHA3_512, 64, 64), noise(2 * k + 1));
  return [
    inTurn(hash(SHA3_512, 33, 64), together(matrix, noise(2 * k)), keyHash),
    together(matrix, inTurn(keyHash, coinsAndNoise)),
    together(coinsAndNoise, hash(SHAKE256, 32 + ciphertext, 32)),
  ];
}

function xWing(): Work {
  const [generate, ...others] = mlKem768();
  const combined = others.map((hashing) => inTurn(hashing, hash(SHAKE256, 134, 32)));
  return {
    hashing: [inTurn(hash(SHAKE256, 32, 96), generate), ...combined],
    units: { x25519_exchange: 1 },
  };
}

function newHopeUsenix(): Work {
  const short = hash(SHAKE256, 32, 32);
  // The expected length of the stream. It ends so near a block that half of all seeds need one more.
  const a = hash(SHAKE128, 32, Math.floor(2 * 1024 * (65536 / (5 * 12289))));
  return {
    hashing: [inTurn(short, a), inTurn(a, short), short],
    units: { chacha20_4096: 5 + 64 / 4096 }, // five noise polynomials, and one block of dither
  };
}

function newHope1024Cca(): Work {
  const { publicKey, ciphertext } = lengthsOf('NewHope-1024-CCA');
  const short = hash(SHAKE256, 65, 96);
  const a = copies(16, hash(SHAKE128, 33, SHAKE128));
  const noise = (count: number): Hashing => copies(16 * count, hash(SHAKE256, 34, 128));
  const keyHash = hash(SHAKE256, publicKey, 32);
  const ciphertextHash = hash(SHAKE256, ciphertext, 32);
  const coinsAndNoise = inTurn(short, noise(3));
  return {
    hashing: [
      inTurn(short, together(a, noise(2)), keyHash),
      inTurn(together(a, inTurn(together(short, keyHash), coinsAndNoise)), ciphertextHash, short),
      inTurn(together(coinsAndNoise, ciphertextHash), short),
    ],
    units: {},
  };
}

/** A * S once, S' * A in each encryption, and a product as large as one strip's in each of those. */
function frodoUnits(n: number, encryptions: number, aes: boolean): Work['units'] {
  const strips = n / 8;
  return {
    ...(aes && { aes_strip: (1 + encryptions) * strips }),
    strip_times_secret: strips + encryptions + 1, // decrypting takes one more
    secret_times_strip: encryptions * strips,
  };
}

function frodoRecommended(): Work {
  const n = 752;
  const noise = (samples: number): Hashing => copies(8, hash(SHAKE128, 34, 2 * samples));
  return {
    hashing: [together(hash(SHAKE128, 34, 16), noise(2 * n)), noise(2 * n + 8)],
    units: frodoUnits(n, 1, true),
    width: n,
  };
}

/** Long hashes of a key or a new ciphertext can trail the noise stream that they depend on. */
function frodoKem976(aes: boolean): Work {
  const n = 976;
  const { publicKey, ciphertext, sharedSecret } = lengthsOf('FrodoKEM-976-AES');
  const short = hash(SHAKE256, 96, 72);
  const a = copies(aes ? 0 : n, hash(SHAKE128, 18, 2 * n));
  const noise = (samples: number): Hashing => hash(SHAKE256, 49, 2 * samples);
  const keyHash = hash(SHAKE256, publicKey, sharedSecret);
  const ciphertextHash = hash(SHAKE256, ciphertext + sharedSecret, sharedSecret);
  const encrypt = inTurn(short, together(a, noise(16 * n + 64), ciphertextHash));
  return {
    hashing: [
      together(inTurn(short, a), noise(16 * n), keyHash),
      inTurn(keyHash, encrypt),
      encrypt,
    ],
    units: frodoUnits(n, 2, aes),
    width: n,
  };
}

export const WORK: ReadonlyMap<KemName, Work> = new Map<KemName, Work>([
  ['ML-KEM-768', { hashing: mlKem768(), units: {} }],
  ['X-Wing', xWing()],
  ['NewHope-USENIX', newHopeUsenix()],
  ['NewHope-1024-CCA', newHope1024Cca()],
  ['Frodo-Recommended', frodoRecommended()],
  ['FrodoKEM-976-SHAKE', frodoKem976(false)],
  ['FrodoKEM-976-AES', frodoKem976(true)],
]);
