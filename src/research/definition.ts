// Turns custom parameters into a scheme, with the functions that the named rows go through.
import { readParameters } from '../analysis/custom.js';
import { invalid, readFields, readKind, show } from '../analysis/fields.js';
import { bitWidth } from '../analysis/numeric.js';
import { KEY_BITS } from '../analysis/repetition.js';
import type { SchemeDefinition } from '../core/scheme.js';
import { Construction } from '../families/constructions.js';
import { frodoKemScheme, frodoScheme, thresholdWeights } from '../families/frodo.js';
import { brokenLimit, noiseThresholds } from '../families/limits.js';
import type {
  CustomParameters,
  E8Parameters,
  FrodoParameters,
  RingParameters,
} from '../families/parameters.js';
import { type Form, ringScheme } from '../families/ring.js';

/** The id that every custom ring or E8 set puts in its hashes. */
const CUSTOM_ID = 127;

/** The forms of each kind. The first is the default. */
const FORMS = {
  ring: ['CCA', 'CPA'],
  e8: ['CCA', 'CPA'],
  frodo: ['CPA'],
  frodokem: ['CCA'],
} as const;

/** Keys are told apart by their scheme's name, so it holds all that the kernel is told. */
const nameOf = (...parts: readonly (string | number)[]): string => ['Custom', ...parts].join('-');

function repetition({ kind, n, q, etaSecret, etaError, t }: RingParameters, form: Form) {
  const name = nameOf(kind, n, q, etaSecret, etaError, t);
  return ringScheme(
    [name, CUSTOM_ID, n, q, etaSecret, etaError, 0, bitWidth(t), KEY_BITS / 8],
    Construction.NewHope,
    form,
  );
}

function e8({ kind, n, q, eta, du, dv }: E8Parameters, form: Form) {
  const name = nameOf(kind, n, q, eta, du, dv);
  return ringScheme([name, CUSTOM_ID, n, q, eta, eta, du, dv, n / 16], Construction.AkcnE8, form);
}

function frodo({ kind, n, q, bitsPerEntry, noise }: FrodoParameters): SchemeDefinition {
  const thresholds = noiseThresholds(noise);
  const name = nameOf(kind, n, q, bitsPerEntry, thresholdWeights(thresholds).join('.'));
  const row = [n, bitWidth(q), bitsPerEntry, thresholds] as const;
  return kind === 'frodo'
    ? frodoScheme([name, ...row, 'insecure'])
    : { ...frodoKemScheme(row, 'FrodoKEM', 'AES'), name, ciphertextHints: {} };
}

/** Refuses what the kernels cannot run, naming the limit. */
export function customScheme(parameters: unknown): SchemeDefinition {
  const { form: wanted, ...fields } = readFields(parameters);
  const kind = readKind(fields.kind);
  const forms: readonly Form[] = FORMS[kind];
  const form = forms.find((own) => wanted === undefined || own === wanted);
  if (!form)
    throw invalid(
      `form must be ${forms.map(show).join(' or ')} for kind "${kind}", got ${show(wanted)}`,
    );
  // Before the analysis's wider limits, whose messages would suggest values that cannot run.
  const broken = brokenLimit(fields as unknown as CustomParameters);
  if (broken) {
    throw invalid(`To run, ${broken.field} must be ${broken.rule}, got ${show(broken.value)}`);
  }

  const set = readParameters(fields);
  const scheme =
    set.kind === 'ring' ? repetition(set, form) : set.kind === 'e8' ? e8(set, form) : frodo(set);
  return { ...scheme, status: 'insecure' };
}
