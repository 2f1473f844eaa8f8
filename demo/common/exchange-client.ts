// The answering side of the plain exchange, for the page and the terminal alike.
import type { Kem } from 'lattice-kem';
import { confirmationFor } from './confirmation.js';
import { timed } from './kems.js';
import { Link, PATIENCE_MS, type Socket } from './link.js';
import type { Messages } from './protocol.js';

export interface Agreement {
  kem: Kem;
  publicKey: Uint8Array;
  ciphertext: Uint8Array;
  encapsulateMs: number;
  proof: string;
  fingerprint: string;
  server: Messages['agreed'];
}

/** Resolves only once the server has proved that it holds the same secret. */
export function runExchange(socket: Socket, kem: Kem): Promise<Agreement> {
  const link = new Link(socket, PATIENCE_MS);
  return link.run(async () => {
    const scheme = kem.name;
    link.send('hello', { scheme });

    const publicKey = await link.receiveBytes('the public key', kem.lengths.publicKey);
    const [{ ciphertext, sharedSecret }, encapsulateMs] = timed(() => kem.encapsulate(publicKey));
    const confirmation = await confirmationFor(sharedSecret, { scheme, publicKey, ciphertext });
    const proof = await confirmation.prove('client');
    link.sendBytes(ciphertext);
    link.send('proof', { proof });

    const server = await link.receive('agreed');
    await confirmation.verify('server', server.proof);
    const { fingerprint } = confirmation;
    return { kem, publicKey, ciphertext, encapsulateMs, proof, fingerprint, server };
  });
}
