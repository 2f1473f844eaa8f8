import { KemError } from 'lattice-kem';
import { CloseCode } from '../../common/protocol.js';
import { LOST_CONNECTION } from '../banner.js';
import type { TappedSocket } from './wiretap.js';

export interface Ending {
  title: string;
  detail: string;
  /** Reconnecting with this page's pinned key cannot help. */
  needsReload?: boolean;
}

/** Says why a chat is over. With no `error`, the server closed the channel properly. */
export function explainEnding(
  error: Error | undefined,
  socket: TappedSocket | undefined,
  wasEstablished: boolean,
): Ending {
  const code = error instanceof KemError ? error.code : undefined;
  if (code === 'ERR_AUTHENTICATION_FAILED' && wasEstablished) {
    return {
      title: 'Tampering detected',
      detail: `One changed bit broke the reply's tag. The channel gave out none of it, erased its keys and closed with ${code}.`,
    };
  }
  if (code !== 'ERR_CONNECTION_LOST') {
    return { title: 'The chat ended', detail: error?.message ?? 'The server closed the channel.' };
  }
  if (socket?.closeCode === CloseCode.idle) {
    return { title: 'Timed out', detail: 'The server drops a member who stays silent for long.' };
  }
  if (socket?.hasOpened && !wasEstablished && socket.closeCode !== CloseCode.goingAway) {
    return {
      title: 'The server did not prove the pinned key',
      detail:
        'It hung up during the handshake. A restarted demo server has a new key, and to this page it looks like an impostor. Reload to pin the new one.',
      needsReload: true,
    };
  }
  return { title: 'Connection lost', detail: LOST_CONNECTION };
}
