// Turns a Kem and the caller's options into a suite.
import { checkOptions, contentOf } from '../base/arguments.js';
import { requireBytes } from '../base/bytes.js';
import { KemError, quote, wrongType } from '../base/errors.js';
import type { Kem } from '../core/types.js';
import { longTermObjection, usesOf } from '../families/uses.js';
import { type Cipher, platformAesGcm } from './aead.js';
import { chaCha20Poly1305 } from './chacha20-poly1305.js';
import {
  type Agreement,
  HMAC_KEY_BYTES,
  type Kdf,
  MAX_UINT16,
  oneStageKdf,
  twoStageKdf,
  uint16,
} from './kdf.js';
import { HMAC_SHA256, HMAC_SHA384, HMAC_SHA512, SHAKE128, SHAKE256 } from './kernels.js';
import type { AeadName, HpkeOptions, KdfName } from './types.js';

const KDFS: Record<KdfName, Kdf> = {
  'HKDF-SHA256': /* @__PURE__ */ twoStageKdf(0x01, HMAC_SHA256, 32),
  'HKDF-SHA384': /* @__PURE__ */ twoStageKdf(0x02, HMAC_SHA384, 48),
  'HKDF-SHA512': /* @__PURE__ */ twoStageKdf(0x03, HMAC_SHA512, 64),
  SHAKE128: /* @__PURE__ */ oneStageKdf(0x10, SHAKE128, 32),
  SHAKE256: /* @__PURE__ */ oneStageKdf(0x11, SHAKE256, 64),
};

const AEADS: Record<AeadName, [id: number, keyBytes: number, cipher?: () => Cipher]> = {
  'AES-128-GCM': [0x01, 16, platformAesGcm],
  'AES-256-GCM': [0x02, 32, platformAesGcm],
  'ChaCha20-Poly1305': [0x03, 32, () => ({ synchronous: true, withKey: chaCha20Poly1305 })],
  'export-only': [0xffff, 0],
};

export const CONTEXT_OPTIONS = ['kdf', 'aead', 'info', 'psk', 'kemId'];
export const MESSAGE_OPTIONS = ['kdf', 'aead', 'info', 'aad', 'psk', 'kemId'];

const MIN_PSK_BYTES = 32;
const EMPTY = /* @__PURE__ */ new Uint8Array(0);

/** Holds copies of the caller's bytes. Whoever has it must wipe `psk`. */
export interface Settings extends Agreement {
  readonly kdf: Kdf;
  /** Missing from a suite that only exports. */
  readonly cipher: Cipher | undefined;
  readonly aad: Uint8Array;
}

/** A copy of optional bytes or text. */
export function copyOf(value: unknown, label: string): Uint8Array {
  if (value === undefined) return EMPTY;
  const bytes = contentOf(value, label);
  return typeof value === 'string' ? bytes : bytes.slice();
}

function invalidOption(message: string): KemError {
  return new KemError('ERR_INVALID_OPTION', message);
}

function pick<Value>(table: Record<string, Value>, name: unknown, option: string): Value {
  if (typeof name === 'string' && Object.hasOwn(table, name)) return table[name] as Value;
  const names = Object.keys(table).join(', ');
  throw invalidOption(`${option} must be one of ${names}, got ${quote(name)}`);
}

/** Also refuses a scheme that is unfit for HPKE. */
export function kemIdOf(kem: Kem, given: unknown): number {
  const { name, lengths } = kem;
  const tooLong = lengths.sharedSecret > HMAC_KEY_BYTES && 'its secrets have over 64 bytes';
  const objection = longTermObjection(kem) ?? tooLong;
  if (objection) {
    throw new KemError(
      'ERR_UNSUPPORTED_SCHEME',
      `${name} cannot be the scheme of HPKE keys: ${objection}. Use one such as X-Wing.`,
    );
  }
  const { hpkeId } = usesOf(name);
  if (hpkeId !== undefined) {
    if (given === undefined) return hpkeId;
    throw invalidOption(`${name} has the registered id 0x${hpkeId.toString(16)}; give no kemId`);
  }
  if (typeof given === 'number' && given === (given & MAX_UINT16)) return given;
  throw invalidOption(
    `${name} has no registered id, so both sides must give the same kemId: an integer from 0 to ${MAX_UINT16}, got ${typeof given === 'number' ? given : quote(given)}`,
  );
}

function checkLength(bytes: Uint8Array, label: string, least: number, most: number): Uint8Array {
  if (bytes.length >= least && bytes.length <= most) return bytes;
  const bound = bytes.length < least ? `least ${least}` : `most ${most} with this kdf`;
  throw new KemError(
    'ERR_INVALID_LENGTH',
    `The length of ${label} must be at ${bound}, got ${bytes.length} bytes`,
  );
}

function readPsk(psk: HpkeOptions['psk'], most: number): [key: Uint8Array, id: Uint8Array] {
  if (psk === undefined) return [EMPTY, EMPTY];
  if (typeof psk !== 'object' || !psk || !('key' in psk))
    throw wrongType('psk', '{ key, id }', psk);
  checkOptions(psk, ['key', 'id'], 'psk');
  const { key, id } = psk;
  const idBytes = checkLength(contentOf(id, 'psk.id'), 'psk.id', 1, most).slice();
  return [
    checkLength(requireBytes(key, 'psk.key'), 'psk.key', MIN_PSK_BYTES, most).slice(),
    idBytes,
  ];
}

export function readSettings(kem: Kem, known: string[], options: HpkeOptions = {}): Settings {
  checkOptions(options, known);
  const { kdf: kdfName = 'HKDF-SHA256', aead = 'AES-256-GCM', kemId, psk: pskOption } = options;
  const kdf = pick(KDFS, kdfName, 'kdf');
  const [aeadId, keyBytes, findCipher] = pick(AEADS, aead, 'aead');
  const suite = `HPKE${uint16(kemIdOf(kem, kemId))}${uint16(kdf.id)}${uint16(aeadId)}`;
  const cipher = findCipher?.();
  const info = checkLength(copyOf(options.info, 'info'), 'info', 0, kdf.maxInput);
  const aad = copyOf(options.aad, 'aad');
  const [psk, pskId] = readPsk(pskOption, kdf.maxInput);
  return { suite, kdf, cipher, keyBytes, info, aad, psk, pskId };
}
