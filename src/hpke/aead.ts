import type { Host } from '../backends/host.js';
import { nodeAesGcm, nodeCrypto } from '../base/platform/node.js';
import type { Aead } from '../base/platform/primitives.js';
import { requireSubtle } from '../base/platform/subtle.js';
import { webAesGcm } from '../base/platform/web.js';

/** An AEAD as this runtime has it. */
export interface Cipher {
  /** Whether it is done with its arguments when it returns. */
  readonly synchronous: boolean;
  withKey(host: Host, key: Uint8Array): Aead;
}

export function platformAesGcm(): Cipher {
  const crypto = nodeCrypto();
  if (crypto) return { synchronous: true, withKey: (_, key) => nodeAesGcm(crypto, key) };
  const subtle = requireSubtle("HPKE with AES-GCM, unlike aead: 'ChaCha20-Poly1305',");
  return { synchronous: false, withKey: (_, key) => webAesGcm(subtle, key) };
}
