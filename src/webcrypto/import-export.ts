import { equalBytes } from '../base/bytes.js';
import type { Kem, PublicKey } from '../core/types.js';
import {
  type KeyParts,
  readPkcs8,
  readSecretChoice,
  readSpki,
  writePkcs8,
  writeSpki,
} from '../formats/containers.js';
import { readElement } from '../formats/der.js';
import { readJwkMember, writeJwk } from '../formats/jwk.js';
import { type Scratch, withScratch } from '../formats/scratch.js';
import type { KemFacts } from './algorithms.js';
import {
  checkUsages,
  createKey,
  type KeyState,
  type KeyType,
  privateMaterial,
  publicMaterial,
} from './crypto-key.js';
import { failingAs, failure } from './errors.js';
import { toBytes } from './idl.js';
import { checkJwk, toJwk } from './jwk.js';
import type { ModernJsonWebKey, ModernKeyFormat, ModernKeyUsage } from './types.js';

/** The type of key that a format other than `jwk` is for. */
function typeFor(format: ModernKeyFormat, { name, der }: KemFacts): KeyType {
  if (format === 'raw-public' || (format === 'spki' && der)) return 'public';
  if (format === 'raw-seed' || (format === 'pkcs8' && der)) return 'private';
  const formats = `raw-public, raw-seed${der ? ', spki, pkcs8' : ''} and jwk`;
  throw failure('NotSupportedError', `The formats of ${name} are ${formats}, got ${format}`);
}

function readBinary(format: ModernKeyFormat, data: Uint8Array, { der }: KemFacts): KeyParts {
  if (!der || format.startsWith('raw')) {
    return format === 'raw-seed' ? { seed: data } : { publicKey: data };
  }
  if (format === 'spki') return { publicKey: readSpki(der.oid, readElement(data)) };
  const { privateKey, publicKey } = readPkcs8(der.oid, readElement(data));
  const { seed, expanded } = readSecretChoice(privateKey);
  if (seed) return { seed, expanded, publicKey };
  throw failure(
    'NotSupportedError',
    'WebCrypto needs the seed, and this key is only in expanded form; lattice-kem/keys reads it',
  );
}

/** To the draft, any 32 bytes are an X25519 key, and one of small order fails only when it is used. */
function checkPublicKey(kem: Kem, bytes: Uint8Array): PublicKey | undefined {
  try {
    return kem.importPublicKey(bytes);
  } catch (error) {
    if ((error as Error).message.includes('small order')) return undefined;
    throw error;
  }
}

/** Beside a seed, the other parts must be what it gives. */
function materialOf(kem: Kem, { seed, publicKey, expanded }: KeyParts, scratch: Scratch) {
  if (!seed) {
    const bytes = (publicKey as Uint8Array).slice();
    return publicMaterial(kem, bytes, checkPublicKey(kem, bytes));
  }
  const { secretKey, publicKey: derived } = kem.keyPairFromSeed(seed);
  if (
    (!publicKey || equalBytes(publicKey, derived)) &&
    (!expanded || equalBytes(expanded, scratch.adopt(secretKey.export())))
  ) {
    return privateMaterial(kem, secretKey);
  }
  secretKey.destroy();
  throw failure('DataError', 'The seed does not give the key that is stored beside it');
}

export async function importKey(
  format: ModernKeyFormat,
  input: unknown,
  facts: KemFacts,
  extractable: boolean,
  usages: readonly ModernKeyUsage[],
): Promise<CryptoKey> {
  const data = format === 'jwk' ? toJwk(input) : toBytes(input, 'keyData').slice();
  const binary = data instanceof Uint8Array;

  function readParts(scratch: Scratch): KeyParts {
    if (binary) {
      checkUsages(usages, typeFor(format, facts));
      return readBinary(format, data, facts);
    }
    const isPrivate = data.priv !== undefined;
    checkUsages(usages, isPrivate ? 'private' : 'public');
    checkJwk(data, facts.name, extractable, usages);
    const seed = isPrivate ? readJwkMember('priv', data.priv, scratch) : undefined;
    return { seed, publicKey: readJwkMember('pub', data.pub, scratch) };
  }

  try {
    const kem = await facts.load();
    const material = failingAs('DataError', () =>
      withScratch((scratch) => materialOf(kem, readParts(scratch), scratch)),
    );
    return createKey({ ...material, facts, extractable, usages });
  } finally {
    if (binary) data.fill(0);
  }
}

export function exportKey(
  format: ModernKeyFormat,
  state: KeyState,
): ArrayBuffer | ModernJsonWebKey {
  const { facts, type } = state;
  if (!state.extractable) throw failure('InvalidAccessError', 'The key is not extractable');
  if (format !== 'jwk' && typeFor(format, facts) !== type) {
    throw failure('InvalidAccessError', `The format ${format} is not for a ${type} key`);
  }
  return withScratch((scratch) => {
    const seed = state.type === 'private' ? scratch.adopt(state.key().exportSeed()) : undefined;
    const { der } = facts;
    if (der && format === 'spki') return writeSpki(der.oid, state.publicBytes()).buffer;
    if (der && format === 'pkcs8') return writePkcs8(der, { seed }, scratch).buffer;
    if (format !== 'jwk') return (seed?.slice() ?? state.publicBytes()).buffer;
    const jwk = writeJwk(facts.name, state.publicBytes(), seed, scratch);
    return { ...jwk, key_ops: [...state.usages], ext: true };
  });
}
