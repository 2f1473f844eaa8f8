import type { Kem } from '../core/types.js';
import { Keys } from './keys.js';
import { loadedKernels, loadKernels } from './load.js';
import type { Settings } from './options.js';

/** Runs `agree` at once, and derives keys from its shared secret. Wipes that and the pre-shared key. */
export async function setUp(
  kem: Kem,
  settings: Settings,
  exports: boolean,
  agree: () => Promise<Uint8Array>,
): Promise<Keys> {
  let sharedSecret: Uint8Array | undefined;
  try {
    sharedSecret = await agree();
    const host = loadedKernels(kem.backend) ?? (await loadKernels(kem.backend));
    return new Keys(host, settings, sharedSecret, exports);
  } finally {
    sharedSecret?.fill(0);
    settings.psk.fill(0);
  }
}
