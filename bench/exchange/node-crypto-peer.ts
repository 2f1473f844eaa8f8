import type { KeyObject } from 'node:crypto';
import type { Peer, SyncKem } from '../lib/contender.js';

/** What Node 26 adds to the declarations of Node 20. */
interface ModernCrypto {
  generateKeyPairSync(
    type: string,
    options: { publicKeyEncoding: { format: string } },
  ): { publicKey: Uint8Array; privateKey: KeyObject };
  encapsulate(key: { key: Uint8Array; format: string; asymmetricKeyType: string }): {
    ciphertext: Uint8Array;
    sharedKey: Uint8Array;
  };
  decapsulate(key: KeyObject, ciphertext: Uint8Array): Uint8Array;
}

/** Its fastest route: the secret key stays an object, and the public key never becomes one. */
export const nodeCrypto: Peer = {
  name: 'node:crypto',
  origin: 'platform',
  schemes: /^ML-KEM-/,
  load(scheme): SyncKem<KeyObject> {
    const crypto = globalThis.process?.getBuiltinModule('node:crypto') ?? {};
    if (!('encapsulate' in crypto)) throw new Error('it has no ML-KEM here; Node 26 has');
    const modern = crypto as unknown as ModernCrypto;
    const asymmetricKeyType = scheme.toLowerCase();
    const format = 'raw-public';
    return {
      generateKeyPair() {
        const pair = modern.generateKeyPairSync(asymmetricKeyType, {
          publicKeyEncoding: { format },
        });
        return { publicKey: pair.publicKey, secretKey: pair.privateKey };
      },
      encapsulate(key) {
        const { ciphertext, sharedKey } = modern.encapsulate({ key, format, asymmetricKeyType });
        return { ciphertext, sharedSecret: sharedKey };
      },
      decapsulate: (ciphertext, secretKey) => modern.decapsulate(secretKey, ciphertext),
    };
  },
};
