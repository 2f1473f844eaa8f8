// The server's side of the plain exchange: a fresh key pair for each connection.
import { type KemName, schemes } from 'lattice-kem';
import type { WebSocket } from 'ws';
import { confirmationFor } from '../common/confirmation.js';
import { formatFingerprint } from '../common/format.js';
import { type KemLoader, timed } from '../common/kems.js';
import { Link } from '../common/link.js';
import { CloseCode, Refusal } from '../common/protocol.js';

/** Exact spellings only, so that a peer cannot grow the cache of loaded schemes without end. */
const NAMES = new Set<string>(schemes.flatMap(({ name }) => [name, `X25519+${name}`]));

/** Resolves to a line for the log. */
export function serveExchange(socket: WebSocket, load: KemLoader, idleMs: number): Promise<string> {
  const link = new Link(socket, idleMs);
  return link.run(async () => {
    const { scheme } = await link.receive('hello');
    if (!NAMES.has(scheme))
      throw new Refusal(CloseCode.unknownScheme, `Unknown scheme "${scheme}".`);
    const kem = await load(scheme as KemName);

    const [{ publicKey, secretKey }, generateMs] = timed(() => kem.generateKeyPair());
    try {
      link.sendBytes(publicKey);
      const ciphertext = await link.receiveBytes('the ciphertext', kem.lengths.ciphertext);
      const [sharedSecret, decapsulateMs] = timed(() => kem.decapsulate(ciphertext, secretKey));
      const confirmation = await confirmationFor(sharedSecret, { scheme, publicKey, ciphertext });
      await confirmation.verify('client', (await link.receive('proof')).proof);

      const { fingerprint } = confirmation;
      const proof = await confirmation.prove('server');
      link.send('agreed', { proof, fingerprint, backend: kem.backend, generateMs, decapsulateMs });
      return `${scheme} key agreed, fingerprint ${formatFingerprint(fingerprint)}.`;
    } finally {
      secretKey.destroy();
    }
  });
}
