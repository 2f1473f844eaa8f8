// A file's random key: sealed in a stanza for each recipient, and the source of its other keys.
import type { Part } from '../backends/hash.js';
import type { Host } from '../backends/host.js';
import { asciiBytes, concatBytes } from '../base/bytes.js';
import { KemError, quote } from '../base/errors.js';
import { TAG_BYTES } from '../base/platform/primitives.js';
import type { OwnedBytes } from '../base/types.js';
import { internalsOf } from '../core/kem.js';
import { kernelEngine } from '../core/kernel-engine.js';
import { fillRandom } from '../core/random.js';
import type { Kem, PublicKey } from '../core/types.js';
import { bareX25519 } from '../families/hybrid.js';
import { chaCha20Poly1305, isSameTag } from '../hpke/chacha20-poly1305.js';
import { hmac, NONCE_BYTES } from '../hpke/kdf.js';
import { HMAC_SHA256 } from '../hpke/kernels.js';
import { loadKernels } from '../hpke/load.js';
import { open, seal } from '../hpke/one-shot.js';
import type { Keyring } from './arguments.js';
import {
  damaged,
  FILE_NONCE_BYTES,
  fromBase64,
  type Header,
  MAC_BYTES,
  type Stanza,
  signedText,
  toBase64,
  writeHeader,
} from './header.js';
import { notAuthentic, PayloadKey } from './payload.js';

const FILE_KEY_BYTES = 16;
const BODY_BYTES = FILE_KEY_BYTES + TAG_BYTES;
const X25519_BYTES = 32;
const HYBRID = 'mlkem768x25519';
const CLASSICAL = 'X25519';
const SUITE = {
  aead: 'ChaCha20-Poly1305',
  info: /* @__PURE__ */ asciiBytes('age-encryption.org/mlkem768x25519'),
} as const;
/** This many stanzas are tried together. More would be wasted once one has opened. */
const TRIES = 16;

/** HKDF-SHA-256 (RFC 5869), for one block. */
function deriveKey(host: Host, secret: Uint8Array, salt: Part, info: string): Uint8Array {
  const key = hmac(host, HMAC_SHA256, salt, [secret], MAC_BYTES);
  try {
    return hmac(host, HMAC_SHA256, key, [info, '\x01'], MAC_BYTES);
  } finally {
    key.fill(0);
  }
}

function macOf(host: Host, fileKey: Uint8Array, signed: string): Uint8Array {
  const key = deriveKey(host, fileKey, '', 'header');
  try {
    return hmac(host, HMAC_SHA256, key, [signed], MAC_BYTES);
  } finally {
    key.fill(0);
  }
}

const payloadKey = (host: Host, fileKey: Uint8Array, nonce: Uint8Array) =>
  new PayloadKey(host, deriveKey(host, fileKey, nonce, 'payload'));

/** The length of what `startFile` makes. */
export function headerLength(kem: Kem, recipients: number): number {
  const digits = (bytes: number) => Math.ceil((4 * bytes) / 3);
  const stanza = `-> ${HYBRID} \n\n`.length + digits(kem.lengths.ciphertext) + digits(BODY_BYTES);
  const end = ' \n'.length + digits(MAC_BYTES) + FILE_NONCE_BYTES;
  return signedText([]).length + recipients * stanza + end;
}

/** Makes the start of a new file, up to its first chunk, and the key for its chunks. */
export async function startFile(
  kem: Kem,
  recipients: readonly (PublicKey | Uint8Array)[],
): Promise<[header: OwnedBytes, key: PayloadKey]> {
  const host = await loadKernels(kem.backend);
  const [fileKey, nonce] = [new Uint8Array(FILE_KEY_BYTES), new Uint8Array(FILE_NONCE_BYTES)];
  try {
    fillRandom(fileKey);
    fillRandom(nonce);
    const messages = await Promise.all(recipients.map((key) => seal(kem, key, fileKey, SUITE)));
    const signed = signedText(
      messages.map((sealed) => ({
        words: [HYBRID, toBase64(sealed.subarray(0, -BODY_BYTES))],
        body: sealed.subarray(-BODY_BYTES),
      })),
    );
    const header = writeHeader({ signed, mac: macOf(host, fileKey, signed), nonce });
    return [header, payloadKey(host, fileKey, nonce)];
  } finally {
    fileKey.fill(0);
  }
}

/** The stanzas of one type, each as its key share and then its body. */
function sealedKeys(stanzas: readonly Stanza[], type: string, shareBytes: number): Uint8Array[] {
  return stanzas
    .filter(({ words }) => words[0] === type)
    .map(({ words, body }) => {
      const share = words.length === 2 ? fromBase64(words[1] as string) : undefined;
      if (share?.length !== shareBytes || body.length !== BODY_BYTES) throw damaged('stanza');
      return concatBytes(share, body);
    });
}

/** Tries each sealed key with `unwrap`, which gives `undefined` for one that is not its own. */
async function findFileKey(
  sealed: readonly Uint8Array[],
  unwrap: (sealed: Uint8Array) => Promise<Uint8Array | undefined>,
): Promise<Uint8Array | undefined> {
  for (let at = 0; at < sealed.length; at += TRIES) {
    const tries = await Promise.allSettled(sealed.slice(at, at + TRIES).map(unwrap));
    // As if they had been tried in turn: the first that opens or is refused decides.
    const first = tries.find((one) => one.status === 'rejected' || one.value);
    for (const one of tries) if (one !== first && one.status === 'fulfilled') one.value?.fill(0);
    if (first?.status === 'fulfilled') return first.value;
    if (!first) continue;
    const { code } = first.reason.cause ?? first.reason;
    throw code === 'ERR_INVALID_CIPHERTEXT' ? damaged('stanza') : first.reason;
  }
  return undefined;
}

/** HPKE's error has a `cause` only where the scheme itself refused the share. */
function passOver(error: KemError): undefined {
  if (error.code !== 'ERR_AUTHENTICATION_FAILED' || error.cause) throw error;
}

async function unwrapHybrid(kem: Kem, { secretKeys }: Keyring, { stanzas }: Header) {
  if (secretKeys.length === 0) return undefined;
  const sealed = sealedKeys(stanzas, HYBRID, kem.lengths.ciphertext);
  for (const key of secretKeys) {
    const fileKey = await findFileKey(sealed, (one) => open(kem, key, one, SUITE).catch(passOver));
    if (fileKey) return fileKey;
  }
  return undefined;
}

async function unwrapClassical(kem: Kem, host: Host, keyring: Keyring, { stanzas }: Header) {
  if (keyring.classical.length === 0) return undefined;
  const sealed = sealedKeys(stanzas, CLASSICAL, X25519_BYTES);
  const x25519 = kernelEngine(internalsOf(kem).engine.host, bareX25519);
  for (const scalar of keyring.classical) {
    const recipient = x25519.exportPublic(scalar);
    const fileKey = await findFileKey(sealed, async (one) => {
      const share = one.subarray(0, X25519_BYTES);
      const secret = await x25519.decapsulateAsync(share, scalar);
      const salt = concatBytes(share, recipient);
      const key = deriveKey(host, secret, salt, 'age-encryption.org/v1/X25519');
      const aead = chaCha20Poly1305(host, key);
      try {
        return aead.open(new Uint8Array(NONCE_BYTES), one.subarray(X25519_BYTES));
      } finally {
        aead.destroy();
        key.fill(0);
        secret.fill(0);
      }
    });
    if (fileKey) return fileKey;
  }
  return undefined;
}

function describeStanza(type: string): string {
  if (type === HYBRID) return 'post-quantum keys';
  if (type === CLASSICAL) return 'classical age keys';
  const kind = type === 'scrypt' ? 'a passphrase' : type.startsWith('ssh-') && 'SSH keys';
  return `${kind || 'keys of a plug-in'} (${quote(type)}, which needs the age command)`;
}

function noMatch({ stanzas }: Header): KemError {
  // Some programs add a stanza of nonsense, to keep readers tolerant.
  const types = stanzas
    .map(({ words }) => words[0] as string)
    .filter((type) => !/grease$/.test(type));
  const kinds = [...new Set(types)].slice(0, 5).map(describeStanza).join(' and ');
  const message = `None of the identities opens this age file, which is encrypted to ${kinds || 'nobody'}`;
  return new KemError('ERR_NO_MATCHING_KEY', message);
}

/** Finds the file's key, checks the header with it, and gives the key for the chunks. */
export async function openHeader(keyring: Keyring, header: Header): Promise<PayloadKey> {
  const kem = await keyring.load();
  const host = await loadKernels(kem.backend);
  const fileKey =
    (await unwrapHybrid(kem, keyring, header)) ??
    (await unwrapClassical(kem, host, keyring, header));
  if (!fileKey) throw noMatch(header);
  try {
    const isIntact = isSameTag(macOf(host, fileKey, header.signed), header.mac);
    if (isIntact) return payloadKey(host, fileKey, header.nonce);
    throw notAuthentic('has a header that was altered');
  } finally {
    fileKey.fill(0);
  }
}
