import { checkOptions, contentOf, requireKem } from '../arguments.js';
import { requireBytes } from '../bytes.js';
import { KemError, quote, wrongType } from '../errors.js';
import { HASH_BYTES } from '../platform/primitives.js';
import type { HandshakeSettings } from './handshake.js';
import { PATTERNS } from './patterns.js';
import { checkStaticKem, readKeyPair, readPublicKey } from './static-keys.js';
import type { ChannelOptions } from './types.js';

const PSK_BYTES = 32;

const DEFAULT_LIMITS = {
  handshakeTimeout: 10_000,
  closeTimeout: 10_000,
  maxMessageBytes: 16 << 20,
  maxBufferedBytes: 64 << 20,
};
export type Limits = Readonly<typeof DEFAULT_LIMITS>;

const OTHER_OPTIONS: readonly string[] = [
  'pattern',
  'kem',
  'ephemeralKem',
  'keyPair',
  'peerPublicKey',
  'verifyPeer',
  'psk',
  'prologue',
  'hash',
  'signal',
] satisfies (keyof ChannelOptions)[];

export interface Settings extends HandshakeSettings, Pick<ChannelOptions, 'verifyPeer' | 'signal'> {
  readonly limits: Limits;
}

function invalid(message: string): KemError {
  return new KemError('ERR_INVALID_OPTION', message);
}

function checkChoice(option: string, value: unknown, choices: object, hint = ''): void {
  if (typeof value === 'string' && Object.hasOwn(choices, value)) return;
  const names = Object.keys(choices).join(', ');
  throw invalid(`${option} must be one of ${names}, got ${quote(value)}${hint}`);
}

/** An option that the pattern ignores is refused: whoever gave it expects it to authenticate. */
function checkKeyOptions(options: ChannelOptions, initiator: boolean): void {
  const { pattern } = options;
  const needs = {
    keyPair: pattern === 'pqXX' || (pattern === 'pqNK' && !initiator),
    peerPublicKey: pattern === 'pqNK' && initiator,
    verifyPeer: pattern === 'pqXX',
  };
  const call = `${initiator ? 'connect' : 'accept'} with ${pattern}`;
  for (const option of ['keyPair', 'peerPublicKey', 'verifyPeer'] as const) {
    if (needs[option] === (options[option] !== undefined)) continue;
    throw invalid(
      needs[option]
        ? `${call} needs the option ${option}`
        : `${call} would ignore the option ${option}; remove it, or choose a pattern that uses it`,
    );
  }
}

function readLimits(options: ChannelOptions): Limits {
  const limits = { ...DEFAULT_LIMITS };
  for (const option of Object.keys(limits) as (keyof Limits)[]) {
    const value = options[option];
    if (value === undefined) continue;
    if (typeof value !== 'number') throw wrongType(option, 'a number', value);
    if (!(value > 0)) throw invalid(`${option} must be above 0, or Infinity, got ${value}`);
    limits[option] = value;
  }
  return limits;
}

function readPsks({ psk, pattern }: ChannelOptions): HandshakeSettings['psks'] {
  if (psk === undefined) return [];
  const key = requireBytes(psk, 'psk');
  if (key.length === PSK_BYTES) {
    return [{ position: PATTERNS[pattern].pskPosition, key: new Uint8Array(key) }];
  }
  const message = `psk must be ${PSK_BYTES} random bytes, got ${key.length}`;
  throw new KemError('ERR_INVALID_LENGTH', message);
}

/** Checks the options, and copies their bytes so that later changes to them have no effect. */
export function readOptions(options: ChannelOptions, initiator: boolean): Settings {
  checkOptions(options, [...OTHER_OPTIONS, ...Object.keys(DEFAULT_LIMITS)]);
  const { pattern, kem, ephemeralKem = kem, hash = 'SHA-256', prologue = '' } = options;
  const { keyPair, peerPublicKey, verifyPeer, signal } = options;
  checkChoice('pattern', pattern, PATTERNS, '. The option psk selects the psk form of each.');
  checkChoice('hash', hash, HASH_BYTES);
  requireKem(kem, 'kem');
  requireKem(ephemeralKem, 'ephemeralKem');
  if (pattern !== 'pqNN') checkStaticKem(kem);
  checkKeyOptions(options, initiator);
  if (verifyPeer !== undefined && typeof verifyPeer !== 'function') {
    throw wrongType('verifyPeer', 'a function', verifyPeer);
  }
  if (signal !== undefined && typeof signal?.addEventListener !== 'function') {
    throw wrongType('signal', 'an AbortSignal', signal);
  }
  return {
    initiator,
    pattern,
    staticKem: kem,
    ephemeralKem,
    hash,
    verifyPeer,
    signal,
    limits: readLimits(options),
    prologue: new Uint8Array(contentOf(prologue, 'prologue')),
    keyPair: keyPair === undefined ? undefined : readKeyPair(kem, keyPair),
    pinned:
      peerPublicKey === undefined ? undefined : readPublicKey(kem, peerPublicKey, 'peerPublicKey'),
    // Last, so that no refusal leaves a copy of it behind.
    psks: readPsks(options),
  };
}
