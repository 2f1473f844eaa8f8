// Opens one note that was sealed to the server's key.
import { type Kem, KemError, type SecretKey } from 'lattice-kem';
import { open } from 'lattice-kem/hpke';
import { formatBytes } from '../common/format.js';
import { Link } from '../common/link.js';
import { CloseCode, Refusal } from '../common/protocol.js';
import {
  ENC_BYTES,
  LONGEST_NOTE_BYTES,
  SEAL_OPTIONS,
  SEAL_PATH,
  TAG_BYTES,
} from '../common/seal-protocol.js';
import { quoted, type Route } from './sockets.js';

export function sealRoute(kem: Kem, secretKey: SecretKey, idleMs: number): Route {
  async function receiveNote(link: Link): Promise<string> {
    const { length } = await link.receive('sealed');
    const sealed = await link.receiveBytes('the sealed note', length);
    const note = await open(kem, secretKey, sealed, SEAL_OPTIONS).catch((error) => {
      if (!(error instanceof KemError)) throw error;
      throw new Refusal(CloseCode.wrongProof, 'The note did not open.');
    });
    link.send('opened', { length: note.length });
    return `Opened a note of ${formatBytes(note.length)}: ${quoted(new TextDecoder().decode(note))}`;
  }
  return {
    path: SEAL_PATH,
    maxPayload: ENC_BYTES + LONGEST_NOTE_BYTES + TAG_BYTES,
    serve(socket) {
      const link = new Link(socket, idleMs);
      return link.run(() => receiveNote(link));
    },
  };
}
