import type { Host } from '../backends/host.js';
import type { Awaitable } from '../base/platform/primitives.js';
import type { Kem } from '../core/types.js';
import { Keys } from './keys.js';
import { loadKernels } from './load.js';
import type { Settings } from './options.js';

/**
 * Runs `agree` at once, and derives keys from its shared secret: at once too, unless the kernels are
 * still to load. Wipes that secret and the pre-shared key, whatever happens.
 */
export function setUp(
  kem: Kem,
  settings: Settings,
  exports: boolean,
  agree: () => Uint8Array,
): Keys | Promise<Keys> {
  let sharedSecret: Uint8Array | undefined;
  let kernels: Awaitable<Host> | undefined;
  const derive = (host: Host) => new Keys(host, settings, sharedSecret as Uint8Array, exports);
  function wipe(): void {
    sharedSecret?.fill(0);
    settings.psk.fill(0);
  }
  try {
    sharedSecret = agree();
    kernels = loadKernels(kem.backend);
    return 'then' in kernels ? kernels.then(derive).finally(wipe) : derive(kernels);
  } finally {
    if (!kernels || !('then' in kernels)) wipe();
  }
}
