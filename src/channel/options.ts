import { booleanOption, checkChoice, checkOptions, contentOf } from '../base/arguments.js';
import { concatBytes, requireBytes } from '../base/bytes.js';
import { KemError, wrongType } from '../base/errors.js';
import { HASH_BYTES } from '../base/platform/primitives.js';
import { requireKem } from '../core/kem.js';
import type { KeyPair } from '../core/types.js';
import type { HandshakeSettings } from './handshake.js';
import { PATTERNS } from './patterns.js';
import { checkStaticKem, type PinnedKey, readKeyPair, readPublicKey } from './static-keys.js';
import type { ChannelOptions } from './types.js';

const PSK_BYTES = 32;
/** A stranger's first message costs a decapsulation for each key pair. */
const MOST_KEY_PAIRS = 8;
/** Names the record layer, so that a peer with another fails the handshake and not a record. */
const PROLOGUE_PREFIX = 'lattice-kem flow control 1\0';

const DEFAULT_LIMITS = {
  keepAlive: Infinity,
  handshakeTimeout: 10_000,
  closeTimeout: 10_000,
  maxMessageBytes: 16 << 20,
  maxBufferedBytes: 64 << 20,
};
type Limits = typeof DEFAULT_LIMITS;

const KEY_OPTIONS = ['keyPair', 'peerPublicKey', 'verifyPeer'] as const;
const SUITE_OPTIONS = ['pattern', 'kem', 'ephemeralKem', 'psk', 'prologue', 'hash'];
const OTHER_OPTIONS = ['signal', 'allowHalfOpen', 'flowControl'];

/** The settings that outlast the handshake. They hold no keys, and the peer's may differ. */
export interface LocalSettings extends Readonly<Limits>, Pick<ChannelOptions, 'signal'> {
  readonly allowHalfOpen: boolean;
  readonly flowControl: boolean;
}

export interface Settings extends HandshakeSettings, Pick<ChannelOptions, 'verifyPeer'> {
  /** This side's long-term keys, in the order in which they are tried. */
  readonly keyPairs: readonly KeyPair[];
  /** The keys of which the peer must have one. */
  readonly trusted: readonly PinnedKey[] | undefined;
  readonly local: LocalSettings;
}

function invalid(message: string): KemError {
  return new KemError('ERR_INVALID_OPTION', message);
}

/** An option that the pattern ignores is refused: whoever gave it expects it to authenticate. */
function checkKeyOptions(options: ChannelOptions, initiator: boolean): void {
  const { pattern, keyPair, peerPublicKey, verifyPeer } = options;
  const call = `${initiator ? 'connect' : 'accept'} with ${pattern}`;
  // Each group is met by any of its options.
  const needs: (typeof KEY_OPTIONS)[number][][] = [];
  if (pattern === 'pqNK') needs.push([initiator ? 'peerPublicKey' : 'keyPair']);
  if (pattern === 'pqXX') needs.push(['keyPair'], ['peerPublicKey', 'verifyPeer']);
  const given = KEY_OPTIONS.filter((option) => options[option] !== undefined);
  const missing = needs.find((group) => !group.some((option) => given.includes(option)));
  if (missing) throw invalid(`${call} needs the option ${missing.join(' or ')}`);
  const ignored = given.find((option) => !needs.some((group) => group.includes(option)));
  if (ignored) {
    const advice = 'remove it, or choose a pattern that uses it';
    throw invalid(`${call} would ignore the option ${ignored}; ${advice}`);
  }
  if (Array.isArray(keyPair)) {
    if (pattern !== 'pqNK') throw invalid(`${call} takes one keyPair, got a list`);
    if (keyPair.length < 1 || keyPair.length > MOST_KEY_PAIRS) {
      throw invalid(`keyPair must list 1 to ${MOST_KEY_PAIRS} keys, got ${keyPair.length}`);
    }
  }
  if (Array.isArray(peerPublicKey) && pattern !== 'pqXX') {
    throw invalid(`${call} takes one peerPublicKey, as bytes or a PublicKey, got a list`);
  }
  if (verifyPeer !== undefined && typeof verifyPeer !== 'function') {
    throw wrongType('verifyPeer', 'a function', verifyPeer);
  }
}

function readLocalSettings(options: ChannelOptions): LocalSettings {
  const { signal } = options;
  if (signal !== undefined && typeof signal?.addEventListener !== 'function') {
    throw wrongType('signal', 'an AbortSignal', signal);
  }
  const limits = { ...DEFAULT_LIMITS };
  for (const option of Object.keys(limits) as (keyof Limits)[]) {
    const { [option]: value = limits[option] } = options;
    if (typeof value !== 'number') throw wrongType(option, 'a number', value);
    if (!(value > 0)) throw invalid(`${option} must be above 0, or Infinity, got ${value}`);
    limits[option] = value;
  }
  const allowHalfOpen = booleanOption('allowHalfOpen', options.allowHalfOpen);
  const flowControl = booleanOption('flowControl', options.flowControl, true);
  return { signal, allowHalfOpen, flowControl, ...limits };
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

function readEach<Item>(value: unknown, read: (item: unknown) => Item): Item[] | undefined {
  if (value === undefined) return value;
  return Array.isArray(value) ? Array.from(value, (item) => read(item)) : [read(value)];
}

/** Checks the options, and copies their bytes so that later changes to them have no effect. */
export function readOptions(given: ChannelOptions, initiator: boolean): Settings {
  const limits = Object.keys(DEFAULT_LIMITS);
  checkOptions(given, [...SUITE_OPTIONS, ...KEY_OPTIONS, ...OTHER_OPTIONS, ...limits]);
  // Each is read once, so that a getter cannot pass a check with one value and supply another.
  const options = { ...given };
  const { pattern, kem, ephemeralKem = kem, hash = 'SHA-256', prologue = '' } = options;
  const pskHint = '. The option psk selects the psk form of each.';
  checkChoice('pattern', pattern, Object.keys(PATTERNS), pskHint);
  checkChoice('hash', hash, Object.keys(HASH_BYTES));
  requireKem(kem, 'kem');
  requireKem(ephemeralKem, 'ephemeralKem');
  if (pattern !== 'pqNN') checkStaticKem(kem);
  checkKeyOptions(options, initiator);
  const trusted = readEach(options.peerPublicKey, (key) => readPublicKey(kem, key));
  return {
    initiator,
    pattern,
    staticKem: kem,
    ephemeralKem,
    hash,
    prologue: concatBytes(contentOf(PROLOGUE_PREFIX, 'prologue'), contentOf(prologue, 'prologue')),
    local: readLocalSettings(options),
    verifyPeer: options.verifyPeer,
    trusted,
    pinned: pattern === 'pqNK' ? trusted?.[0] : undefined,
    keyPairs: readEach(options.keyPair, (keyPair) => readKeyPair(kem, keyPair)) ?? [],
    // Last, so that no refusal leaves a copy of it behind.
    psks: readPsks(options),
  };
}
