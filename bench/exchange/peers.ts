// The other libraries, each called in the fastest way that it offers.

import type { AsyncKem, Peer, SyncKem } from '../lib/contender.js';
import type { RustKem, RustPeers } from '../rust-peers/load.js';
import { nodeCrypto } from './node-crypto-peer.js';

function randomBytes(length: number): Uint8Array {
  return crypto.getRandomValues(new Uint8Array(length));
}

const liboqs: Peer = {
  name: '@oqs/liboqs-js',
  origin: 'npm',
  schemes: /^(ML-KEM|e?FrodoKEM)-/,
  async load(scheme) {
    const factories = (await import('@oqs/liboqs-js/kem')) as Record<string, unknown>;
    const name = `create${scheme.replace(/^e/, 'E').replaceAll('-', '')}`;
    return (factories[name] as () => Promise<SyncKem>)();
  },
};

/** Its unseeded calls ask the platform for randomness a few bytes at a time, which is far slower. */
const libsodium: Peer = {
  name: 'libsodium-wrappers',
  origin: 'npm',
  schemes: /^(ML-KEM-768|X-Wing)$/,
  async load(scheme): Promise<SyncKem<Uint8Array>> {
    const { default: sodium } = await import('libsodium-wrappers');
    await sodium.ready;
    const [prefix, seedBytes, coinBytes] =
      scheme === 'X-Wing'
        ? (['crypto_kem_xwing', 32, 64] as const)
        : (['crypto_kem_mlkem768', 64, 32] as const);
    const generate = sodium[`${prefix}_seed_keypair`];
    const encapsulate = sodium[`${prefix}_enc_deterministic`];
    const decapsulate = sodium[`${prefix}_dec`];
    return {
      generateKeyPair() {
        const { publicKey, privateKey } = generate(randomBytes(seedBytes));
        return { publicKey, secretKey: privateKey };
      },
      encapsulate: (publicKey) => encapsulate(publicKey, randomBytes(coinBytes)),
      decapsulate: (ciphertext, secretKey) => decapsulate(ciphertext, secretKey),
    };
  },
};

const NOBLE_HYBRIDS = {
  'X-Wing': 'ml_kem768_x25519',
  'MLKEM768-P256': 'ml_kem768_p256',
  'MLKEM1024-P384': 'ml_kem1024_p384',
} as const;

const noble: Peer = {
  name: '@noble/post-quantum',
  origin: 'npm',
  schemes: /^(ML-KEM-|X-Wing$|MLKEM\d+-P)/,
  async load(scheme): Promise<SyncKem<Uint8Array>> {
    const kem =
      scheme in NOBLE_HYBRIDS
        ? (await import('@noble/post-quantum/hybrid.js'))[
            NOBLE_HYBRIDS[scheme as keyof typeof NOBLE_HYBRIDS]
          ]
        : (await import('@noble/post-quantum/ml-kem.js'))[
            scheme.replace('ML-KEM-', 'ml_kem') as `ml_kem${512 | 768 | 1024}`
          ];
    return {
      generateKeyPair: () => kem.keygen(),
      encapsulate(publicKey) {
        const { cipherText, sharedSecret } = kem.encapsulate(publicKey);
        return { ciphertext: cipherText, sharedSecret };
      },
      decapsulate: (ciphertext, secretKey) => kem.decapsulate(ciphertext, secretKey),
    };
  },
};

/** The part of "Modern Algorithms in the Web Cryptography API" that is used here. */
interface ModernSubtle {
  generateKey(name: string, extractable: boolean, usages: string[]): Promise<CryptoKeyPair>;
  exportKey(format: string, key: CryptoKey): Promise<ArrayBuffer>;
  importKey(
    format: string,
    bytes: Uint8Array,
    name: string,
    extractable: boolean,
    usages: string[],
  ): Promise<CryptoKey>;
  encapsulateBits(
    name: string,
    key: CryptoKey,
  ): Promise<{ ciphertext: ArrayBuffer; sharedKey: ArrayBuffer }>;
  decapsulateBits(name: string, key: CryptoKey, ciphertext: Uint8Array): Promise<ArrayBuffer>;
}

const webCrypto: Peer = {
  name: 'WebCrypto',
  origin: 'platform',
  schemes: /^(ML-KEM-768|X-Wing|MLKEM\d+-P\d+)$/,
  load(scheme): AsyncKem<CryptoKey> {
    if (!('encapsulateBits' in crypto.subtle)) throw new Error('it has no KEM in this runtime');
    const subtle = crypto.subtle as unknown as ModernSubtle;
    const name = scheme === 'X-Wing' ? 'MLKEM768-X25519' : scheme;
    return {
      asynchronous: true,
      async generateKeyPair() {
        const pair = await subtle.generateKey(name, false, ['encapsulateBits', 'decapsulateBits']);
        const publicKey = new Uint8Array(await subtle.exportKey('raw-public', pair.publicKey));
        return { publicKey, secretKey: pair.privateKey };
      },
      async encapsulate(publicKey) {
        const key = await subtle.importKey('raw-public', publicKey, name, false, [
          'encapsulateBits',
        ]);
        const { ciphertext, sharedKey } = await subtle.encapsulateBits(name, key);
        return { ciphertext: new Uint8Array(ciphertext), sharedSecret: new Uint8Array(sharedKey) };
      },
      decapsulate: async (ciphertext, secretKey) =>
        new Uint8Array(await subtle.decapsulateBits(name, secretKey, ciphertext)),
    };
  },
};

function withRandomness(kem: RustKem): SyncKem<Uint8Array> {
  return {
    generateKeyPair: () => kem.keyPairFromSeed(randomBytes(kem.lengths.seed)),
    encapsulate: (publicKey) => kem.encapsulate(publicKey, randomBytes(kem.lengths.coins)),
    decapsulate: kem.decapsulate,
  };
}

export function allPeers(rust: RustPeers | undefined): Peer[] {
  const rustPeer = (name: string, schemes: RegExp, method: 'libcrux' | 'frodoKem'): Peer => ({
    name,
    origin: 'rust',
    schemes,
    load(scheme) {
      if (!rust) throw new Error('it is not built; `npm run build:peers` builds it');
      return withRandomness(rust[method](scheme));
    },
  });
  return [
    liboqs,
    libsodium,
    noble,
    rustPeer('libcrux-ml-kem', /^ML-KEM-/, 'libcrux'),
    rustPeer('frodo-kem', /^e?FrodoKEM-/, 'frodoKem'),
    webCrypto,
    nodeCrypto,
  ];
}
