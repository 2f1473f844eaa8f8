import type { HashName } from '../base/platform/primitives.js';
import type { Kem } from '../core/types.js';
import type { Pattern } from './types.js';

export type Token = 'e' | 's' | 'ekem' | 'skem' | 'psk';

/**
 * From "Post Quantum Noise" (Angel, Dowling, Hülsing, Schwabe and Weber, CCS 2022). The initiator
 * writes first. `pskPosition` is where the crate clatter puts a pre-shared key. It must never be 0
 * for pqNK, which would then repeat a key and nonce.
 */
export const PATTERNS: Readonly<Record<Pattern, { messages: Token[][]; pskPosition: number }>> = {
  pqNN: { messages: [['e'], ['ekem']], pskPosition: 2 },
  pqNK: { messages: [['skem', 'e'], ['ekem']], pskPosition: 2 },
  pqXX: { messages: [['e'], ['ekem', 's'], ['skem', 's'], ['skem']], pskPosition: 3 },
};

/** Position 0 is the start of the first message, and position n the end of the nth. */
export function messagesOf(pattern: Pattern, pskPositions: readonly number[]): Token[][] {
  const messages = PATTERNS[pattern].messages.map((tokens) => [...tokens]);
  for (const position of pskPositions) {
    if (position === 0) messages[0]?.unshift('psk');
    else messages[position - 1]?.push('psk');
  }
  return messages;
}

/** Noise allows letters, digits and `/` in a name, and uses `+` to join two names. */
function noiseName({ name }: Kem): string {
  return name.replaceAll('-', '').replaceAll('+', '/');
}

export interface Suite {
  readonly pattern: Pattern;
  readonly staticKem: Kem;
  readonly ephemeralKem: Kem;
  readonly hash: HashName;
}

export function protocolNameOf(suite: Suite, pskPositions: readonly number[]): string {
  const { pattern, staticKem, ephemeralKem, hash } = suite;
  const single = pattern === 'pqNN' || staticKem.name === ephemeralKem.name;
  const kems = (single ? [ephemeralKem] : [ephemeralKem, staticKem]).map(noiseName).join('+');
  const modifiers = pskPositions.map((position) => `psk${position}`).join('+');
  return `Noise_${pattern}${modifiers}_${kems}_AESGCM_${hash.replace('-', '')}`;
}
