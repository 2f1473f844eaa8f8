import { KemError, quote, wrongType } from '../base/errors.js';

interface Named {
  readonly name: string;
  readonly aliases?: readonly string[];
}

const SUGGESTIONS = 3;
const LONGEST_COMPARED = 64;

const namesOf = ({ name, aliases = [] }: Named): string[] => [name, ...aliases];

function letterPairs(name: string): string[] {
  const letters = name.toLowerCase().replace(/[^a-z0-9]/g, '');
  return Array.from(letters.slice(1), (_, index) => letters.slice(index, index + 2));
}

/** Ranks by the share of letter pairs in common, which forgives typos and missing parts alike. */
function nearestNames(name: string, known: readonly Named[]): string[] {
  const wanted = new Set(letterPairs(name.slice(0, LONGEST_COMPARED)));
  const likeness = (other: string): number => {
    const pairs = new Set(letterPairs(other));
    return [...pairs].filter((pair) => wanted.has(pair)).length / (pairs.size + wanted.size);
  };
  const ranked = known.map((scheme) => ({
    name: scheme.name,
    score: Math.max(...namesOf(scheme).map(likeness)),
  }));
  ranked.sort((a, b) => b.score - a.score);
  return ranked.slice(0, SUGGESTIONS).map((entry) => entry.name);
}

/** Finds a scheme without regard to case. `entry` names a one-family entry point for the error. */
export function findScheme<Scheme extends Named>(
  name: unknown,
  known: readonly Scheme[],
  entry?: string,
): Scheme {
  if (typeof name !== 'string') throw wrongType('The scheme name', 'a string', name);
  const wanted = name.toLowerCase();
  const scheme = known.find((candidate) =>
    namesOf(candidate).some((own) => own.toLowerCase() === wanted),
  );
  if (scheme) return scheme;

  const advice = wanted.includes('kyber')
    ? 'Kyber is not offered. Its successor ML-KEM differs from it, and the two do not interoperate.'
    : `The nearest are ${nearestNames(name, known).join(', ')}.`;
  const scope = entry ? ` in ${entry} (import from lattice-kem for every family)` : '';
  throw new KemError('ERR_UNKNOWN_SCHEME', `Unknown scheme ${quote(name)}${scope}. ${advice}`);
}

const HYBRID_PREFIX = 'x25519+';

export function nestedHybridError(name: string): KemError {
  return new KemError(
    'ERR_UNSUPPORTED_SCHEME',
    `Expected X25519 to be added to a scheme once, got ${quote(name)}. Generic hybrids do not nest.`,
  );
}

/** The inner scheme's name if `name` is `X25519+<name>`. */
export function innerSchemeName(name: unknown): string | undefined {
  return typeof name === 'string' && name.toLowerCase().startsWith(HYBRID_PREFIX)
    ? name.slice(HYBRID_PREFIX.length)
    : undefined;
}

/** As `findScheme`, for a name that may ask for the generic hybrid of a scheme. */
export function findKem<Scheme extends Named>(
  name: string,
  known: readonly Scheme[],
): { scheme: Scheme; combined: boolean } {
  const innerName = innerSchemeName(name);
  if (innerSchemeName(innerName) !== undefined) throw nestedHybridError(name);
  return { scheme: findScheme(innerName ?? name, known), combined: innerName !== undefined };
}
