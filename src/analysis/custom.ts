// Checks custom parameters. Each message starts with the name of the field at fault, so that the
// command and the demo can put their own name for it there.
import { describeType } from '../base/errors.js';
import type {
  CustomParameters,
  E8Parameters,
  FrodoSet,
  RingParameters,
} from '../families/parameters.js';
import { CYCLOTOMIC_DEGREES } from './e8-directions.js';
import {
  type Fields,
  integer,
  invalid,
  limitedInteger,
  readFields,
  readKind,
  real,
  refuseOtherFields,
  show,
  tooLarge,
} from './fields.js';
import { deviationOf, symmetricLaw } from './law.js';
import { bitWidth } from './numeric.js';
import { KEY_BITS } from './repetition.js';
import type { Sizes, Subject } from './types.js';

// Together these keep every transform within 2^22 points. docs/reference/analysis.md lists them.
const MAX_N = 2048;
const MAX_Q = 2 ** 17;
const MAX_ETA = 32;
const MAX_WEIGHTS = 32;
const MAX_SIGMA = 100;
const MAX_RENYI_ORDER = 1e6;
const MAX_VECTORS = 2 ** 21;

/** Below this the attacker's lattice is smaller than the smallest block that core-SVP models. */
const MIN_N = 32;
const MIN_SIGMA = 0.1;
const MIN_RENYI_ORDER = 1.01;
const DEFAULT_RENYI_ORDER = 100;

const RING_SEED_BYTES = 32;
const FRODO_SEED_BYTES = 16;

/** X^n + 1 is irreducible only for a power of two. `others` have rings of their own. */
function ringDegree(value: unknown, least: number, others: readonly number[] = []): number {
  const n = integer('n', value, least);
  if (others.includes(n)) return n;
  let twos = 1;
  while (n % (2 * twos) === 0) twos *= 2;
  if (twos !== n) {
    const factor = twos === 1 ? 'X + 1' : `X^${twos} + 1`;
    const hint = CYCLOTOMIC_DEGREES.includes(n) ? '. E8 sets have a safe ring of this degree' : '';
    throw invalid(
      `n must be ${others.join(', ')}${others.length ? ' or ' : ''}a power of two, got ${n}: X^${n} + 1 has the factor ${factor} over the integers, so a key would fold into a much easier instance of dimension ${twos}${hint}`,
    );
  }
  return limitedInteger('n', n, least, MAX_N);
}

/** Noise that wraps around q is not the distribution that the figures would describe. */
function checkNoiseFits(reach: number, q: number): void {
  if (2 * reach >= q) {
    throw invalid(`q must exceed ${2 * reach} to hold noise that reaches ±${reach}, got ${q}`);
  }
}

function noiseWidth(fields: Fields, name: string, q: number): number {
  const eta = limitedInteger(name, fields[name], 1, MAX_ETA);
  checkNoiseFits(eta, q);
  return eta;
}

function ring(fields: Fields): RingParameters {
  refuseOtherFields(fields, ['n', 'q', 'etaSecret', 'etaError', 't']);
  const n = ringDegree(fields.n, KEY_BITS);
  const q = limitedInteger('q', fields.q, 3, MAX_Q);
  const etaSecret = noiseWidth(fields, 'etaSecret', q);
  const etaError = noiseWidth(fields, 'etaError', q);
  const t = integer('t', fields.t, 2, 2 ** bitWidth(q));
  return { kind: 'ring', n, q, etaSecret, etaError, t };
}

function e8(fields: Fields): E8Parameters {
  refuseOtherFields(fields, ['n', 'q', 'eta', 'du', 'dv']);
  const n = ringDegree(fields.n, MIN_N, CYCLOTOMIC_DEGREES);
  const q = limitedInteger('q', fields.q, 3, MAX_Q);
  if (q % 2 === 0) throw invalid(`q must be odd, as the code is scaled by (q - 1) / 2, got ${q}`);
  const eta = noiseWidth(fields, 'eta', q);
  const du = integer('du', fields.du, 1, bitWidth(q));
  const dv = integer('dv', fields.dv, 1, bitWidth(q));
  return { kind: 'e8', n, q, eta, du, dv };
}

function noiseWeights(value: unknown, q: number): number[] {
  if (!Array.isArray(value)) {
    throw invalid(
      `noise must be an array of the weights of 0, ±1, ±2, …, got ${describeType(value)}`,
    );
  }
  if (value.length > MAX_WEIGHTS) throw tooLarge('noise', MAX_WEIGHTS, value.length, ' weights');
  const wrong = value.findIndex((weight) => !(Number.isFinite(weight) && weight >= 0));
  if (wrong >= 0) {
    throw invalid(`noise must hold finite numbers of at least 0, got ${show(value[wrong])}`);
  }
  const weights: number[] = value;
  const reach = weights.findLastIndex((weight) => weight > 0);
  if (reach < 1) throw invalid('noise must give weight to a value other than 0, got none');
  checkNoiseFits(reach, q);
  return weights;
}

function frodo(fields: Fields, kind: 'frodo' | 'frodokem'): FrodoSet {
  refuseOtherFields(fields, ['n', 'q', 'bitsPerEntry', 'noise', 'sigma', 'renyiOrder']);
  const n = limitedInteger('n', fields.n, MIN_N, MAX_N);
  const q = limitedInteger('q', fields.q, 8, MAX_Q);
  const logQ = bitWidth(q);
  if (q !== 2 ** logQ) throw invalid(`q must be a power of two, got ${q}`);
  // Rounding needs one bit below the key bits, and the hint one more.
  const spareBits = kind === 'frodo' ? 2 : 1;
  const bitsPerEntry = integer('bitsPerEntry', fields.bitsPerEntry, 1, logQ - spareBits);
  const noise = noiseWeights(fields.noise, q);
  const deviation = deviationOf(symmetricLaw(noise));
  if (deviation < MIN_SIGMA) {
    throw invalid(
      `noise must have a deviation of at least ${MIN_SIGMA}, got ${deviation.toPrecision(2)}`,
    );
  }
  const { sigma: givenSigma = deviation, renyiOrder: givenOrder = DEFAULT_RENYI_ORDER } = fields;
  const sigma = real('sigma', givenSigma, MIN_SIGMA, MAX_SIGMA);
  const renyiOrder = real('renyiOrder', givenOrder, MIN_RENYI_ORDER, MAX_RENYI_ORDER);
  return { kind, n, q, bitsPerEntry, noise, sigma, renyiOrder };
}

/** Checks custom parameters, and gives a copy with the defaults filled in. */
export function readParameters(fields: Fields): RingParameters | E8Parameters | FrodoSet {
  const kind = readKind(fields.kind);
  if (kind === 'ring') return ring(fields);
  return kind === 'e8' ? e8(fields) : frodo(fields, kind);
}

export function customSizes(set: CustomParameters): Sizes {
  const { n } = set;
  const logQ = bitWidth(set.q);
  const publicKey = (n * logQ) / 8 + RING_SEED_BYTES;
  switch (set.kind) {
    case 'ring':
      return {
        publicKey,
        ciphertext: (n * (logQ + bitWidth(set.t))) / 8,
        sharedSecret: KEY_BITS / 8,
      };
    case 'e8':
      return { publicKey, ciphertext: (n * (set.du + set.dv)) / 8, sharedSecret: n / 16 };
    default: {
      const sharedSecret = 8 * set.bitsPerEntry;
      // Frodo sends a hint bit for each of 64 entries. FrodoKEM sends the entries, and a salt.
      const rest = set.kind === 'frodo' ? 8 : 8 * logQ + 2 * sharedSecret;
      return { publicKey: FRODO_SEED_BYTES + n * logQ, ciphertext: n * logQ + rest, sharedSecret };
    }
  }
}

/** The repetition code's analysis lists every vector of n / 256 values of the narrower noise. */
export function widestNarrowerEta(n: number): number {
  return Math.floor((MAX_VECTORS ** (KEY_BITS / n) - 1) / 2);
}

export function customSubject(input: object): Subject {
  const parameters = readParameters(readFields(input));
  if (parameters.kind === 'ring') {
    const { n, etaSecret, etaError } = parameters;
    const narrower = etaSecret <= etaError ? 'etaSecret' : 'etaError';
    const widest = widestNarrowerEta(n);
    if (parameters[narrower] > widest) {
      const when = ` when n is ${n} and the other noise is at least as wide`;
      throw tooLarge(narrower, widest, parameters[narrower], when);
    }
  }
  return { parameters, sizes: customSizes(parameters) };
}
