import { innerSchemeName } from '../core/lookup.js';
import type { SchemeInfo } from '../core/types.js';
import { allUses } from './catalog.js';
import type { Uses } from './definition.js';

let byName: Map<string, Uses> | undefined;

/** What the rows state of a `Kem`'s name. A generic hybrid takes over its inner scheme's limit. */
export function usesOf(name: string): Uses {
  const inner = innerSchemeName(name);
  if (inner !== undefined) return { maxCiphertexts: usesOf(inner).maxCiphertexts };
  byName ??= new Map(allUses());
  return byName.get(name) ?? {};
}

/**
 * Why a scheme may not hold a long-term key, if it may not. Anyone can submit ciphertexts to such a
 * key, so its scheme must be IND-CCA without limit.
 */
export function longTermObjection({ name, reusable }: SchemeInfo): string | undefined {
  if (!reusable) return 'its keys are single-use';
  const { maxCiphertexts, malleable } = usesOf(name);
  if (maxCiphertexts) return `its keys may take only ${maxCiphertexts} ciphertexts`;
  return malleable ? 'its ciphertexts are malleable outside TLS' : undefined;
}
