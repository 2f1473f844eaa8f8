import { KemError } from 'lattice-kem';
import { LOST_CONNECTION } from '../banner.js';
import { describeChange } from './wire-log.js';
import type { Frame } from './wiretap.js';

export interface Ending {
  title: string;
  detail: string;
  /** Reconnecting with this page's pinned key cannot help. */
  needsReload?: boolean;
}

/** Says why a chat is over. With no `error`, the server closed the channel properly. */
export function explainEnding(error: Error | undefined, tampered: Frame | undefined): Ending {
  const { code, refused } = error instanceof KemError ? error : ({} as Partial<KemError>);
  if (code === 'ERR_AUTHENTICATION_FAILED' && tampered) {
    return {
      title: 'Tampering detected',
      detail: `The server's reply was altered on its way here. ${describeChange(tampered)} Each message carries a check that only the two ends can make, so this browser noticed, showed none of it and hung up (${code}).`,
    };
  }
  if (refused) {
    return {
      title: 'The server did not prove the pinned key',
      detail:
        'It turned the handshake down. A restarted demo server has a new key, and to this page it looks like an impostor. Reload to pin the new one.',
      needsReload: true,
    };
  }
  if (code === 'ERR_CONNECTION_LOST' || code === 'ERR_TIMEOUT') {
    return { title: 'Connection lost', detail: LOST_CONNECTION };
  }
  return { title: 'The chat ended', detail: error?.message ?? 'The server closed the channel.' };
}
