import { checkChoice, checkOptions, contentOf } from '../base/arguments.js';
import { requireBytes } from '../base/bytes.js';
import { KemError, wrongType } from '../base/errors.js';
import { HASH_BYTES } from '../base/platform/primitives.js';
import { requireKem } from '../core/kem.js';
import { bindFlowControl } from './flow-control.js';
import type { HandshakeSettings, StaticKeys } from './handshake.js';
import { PATTERNS } from './patterns.js';
import { checkStaticKem, readKeyPairs, readPublicKey } from './static-keys.js';
import type { ChannelOptions } from './types.js';

const PSK_BYTES = 32;

const DEFAULT_LIMITS = {
  handshakeTimeout: 10_000,
  closeTimeout: 10_000,
  maxMessageBytes: 16 << 20,
  maxBufferedBytes: 64 << 20,
};
type Limits = Readonly<typeof DEFAULT_LIMITS>;

const OPTIONS: readonly (keyof ChannelOptions)[] = [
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
  'allowHalfOpen',
  'flowControl',
  'keepAlive',
  'handshakeTimeout',
  'closeTimeout',
  'maxMessageBytes',
  'maxBufferedBytes',
];

/** The settings that an open channel needs. */
export interface Conduct extends Pick<ChannelOptions, 'signal' | 'keepAlive'> {
  readonly limits: Limits;
  readonly allowHalfOpen: boolean;
  readonly flowControl: boolean;
}

export interface Settings extends HandshakeSettings, Pick<ChannelOptions, 'verifyPeer'> {
  /** This side's long-term keys, in the order in which they are tried. */
  readonly keyPairs: readonly StaticKeys[];
  readonly conduct: Conduct;
}

function invalid(message: string): KemError {
  return new KemError('ERR_INVALID_OPTION', message);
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

function readAmount(option: string, value: unknown): number | undefined {
  if (value === undefined) return value;
  if (typeof value !== 'number') throw wrongType(option, 'a number', value);
  if (!(value > 0)) throw invalid(`${option} must be above 0, or Infinity, got ${value}`);
  return value;
}

function readFlag(option: string, value: unknown = false): boolean {
  if (typeof value === 'boolean') return value;
  throw wrongType(option, 'a boolean', value);
}

function readConduct(options: ChannelOptions, canPing: boolean): Conduct {
  const { signal } = options;
  if (signal !== undefined && typeof signal?.addEventListener !== 'function') {
    throw wrongType('signal', 'an AbortSignal', signal);
  }
  const limits = { ...DEFAULT_LIMITS };
  for (const option of Object.keys(limits) as (keyof Limits)[]) {
    limits[option] = readAmount(option, options[option]) ?? limits[option];
  }
  const allowHalfOpen = readFlag('allowHalfOpen', options.allowHalfOpen);
  const flowControl = readFlag('flowControl', options.flowControl);
  const keepAlive = readAmount('keepAlive', options.keepAlive);
  if (keepAlive && keepAlive < Infinity && !flowControl && !canPing) {
    throw invalid(
      'keepAlive needs pings, which this transport cannot send; set flowControl on both sides, or use a socket from ws',
    );
  }
  return { signal, limits, allowHalfOpen, flowControl, keepAlive };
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
export function readOptions(given: ChannelOptions, initiator: boolean, canPing = false): Settings {
  checkOptions(given, OPTIONS);
  // Each is read once, so that a getter cannot pass a check with one value and supply another.
  const options = {} as ChannelOptions & Record<string, unknown>;
  for (const name of OPTIONS) options[name as string] = given[name];
  const { pattern, kem, ephemeralKem = kem, hash = 'SHA-256', prologue = '' } = options;
  const { keyPair, peerPublicKey, verifyPeer } = options;
  checkChoice(
    'pattern',
    pattern,
    Object.keys(PATTERNS),
    '. The option psk selects the psk form of each.',
  );
  checkChoice('hash', hash, Object.keys(HASH_BYTES));
  requireKem(kem, 'kem');
  requireKem(ephemeralKem, 'ephemeralKem');
  if (pattern !== 'pqNN') checkStaticKem(kem);
  checkKeyOptions(options, initiator);
  if (verifyPeer !== undefined && typeof verifyPeer !== 'function') {
    throw wrongType('verifyPeer', 'a function', verifyPeer);
  }
  const conduct = readConduct(options, canPing);
  const agreed = new Uint8Array(contentOf(prologue, 'prologue'));
  return {
    initiator,
    pattern,
    staticKem: kem,
    ephemeralKem,
    hash,
    verifyPeer,
    conduct,
    prologue: conduct.flowControl ? bindFlowControl(agreed) : agreed,
    keyPairs: keyPair === undefined ? [] : readKeyPairs(kem, keyPair, pattern === 'pqNK'),
    pinned:
      peerPublicKey === undefined ? undefined : readPublicKey(kem, peerPublicKey, 'peerPublicKey'),
    // Last, so that no refusal leaves a copy of it behind.
    psks: readPsks(options),
  };
}
