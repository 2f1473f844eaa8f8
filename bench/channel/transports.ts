// The rivals, behind one interface. All run on `ws`, so they differ only in how they encrypt.
import { once } from 'node:events';
import { createServer as createHttpServer } from 'node:http';
import { createServer as createHttpsServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import { createSecureContext } from 'node:tls';
import type { Kem, KemName } from 'lattice-kem';
import type { Channel, Pattern } from 'lattice-kem/channel';
import { WebSocket, WebSocketServer } from 'ws';
import { NATIVE_BACKEND, withBuild } from '../../scripts/lib/addon-builds.js';
import { libraryIn } from '../lib/libraries.js';
import type { Build } from '../lib/subject.js';
import type { Certificate } from './certificate.js';

export const HOST = '127.0.0.1';

export interface ChannelSetup {
  readonly kind: 'channel';
  readonly scheme: KemName;
  readonly pattern: Pattern;
  /** Both ends run the package that is installed here, on this build of the kernels. */
  readonly folder: string;
  readonly build: Pick<Build, 'name' | 'backend'>;
}

export type Transport =
  | { readonly kind: 'plain' }
  | { readonly kind: 'tls'; readonly certificate: Certificate }
  | ChannelSetup;

export interface Connection {
  send(message: string | Uint8Array): Promise<void>;
  /** Gives `undefined` after a clean close. */
  receive(): Promise<string | Uint8Array | undefined>;
  close(): Promise<void>;
}

/** What a client needs to reach and trust a server. */
export interface Endpoint {
  readonly port: number;
  readonly publicKey: Uint8Array | undefined;
}

/** The channel's own high-water mark, so that both rivals keep as much in flight. */
const HIGH_WATER_BYTES = 1 << 20;

function overSocket(socket: WebSocket): Connection {
  const unread: (string | Uint8Array | undefined)[] = [];
  let wake = (): void => {};
  const deliver = (message?: string | Uint8Array): void => {
    unread.push(message);
    wake();
  };
  socket.on('message', (data: Buffer, isBinary) => deliver(isBinary ? data : data.toString()));
  socket.on('close', () => deliver());
  return {
    async send(message) {
      if (socket.bufferedAmount + message.length <= HIGH_WATER_BYTES) socket.send(message);
      else await new Promise((written) => socket.send(message, written));
    },
    async receive() {
      if (unread.length === 0) {
        await new Promise<void>((resolve) => {
          wake = resolve;
        });
      }
      return unread.shift();
    },
    async close() {
      socket.close(1000);
      await once(socket, 'close');
    },
  };
}

function overChannel(channel: Channel, socket: WebSocket): Connection {
  const messages = channel[Symbol.asyncIterator]();
  return {
    send: (message) => channel.send(message),
    receive: async () => (await messages.next()).value,
    async close() {
      await channel.close();
      if (socket.readyState !== WebSocket.CLOSED) await once(socket, 'close');
    },
  };
}

const trustAnyone = (): boolean => true;

async function load({ scheme, pattern, folder, build }: ChannelSetup) {
  const library = await libraryIn(folder);
  const { loadKem } = await library.import<typeof import('lattice-kem')>('lattice-kem');
  const { accept, connect } =
    await library.import<typeof import('lattice-kem/channel')>('lattice-kem/channel');
  const loadOnBuild = () => loadKem(scheme, { backend: build.backend });
  // The server's process has not loaded this copy yet, and would take the fastest build.
  if (build.backend === NATIVE_BACKEND) await withBuild(build.name, loadOnBuild);
  // This is our default. It is spelt out so that any other build speaks the same wire.
  const shared = { pattern, kem: await loadOnBuild(), flowControl: true };
  return { accept, connect, shared };
}

export async function listen(
  transport: Transport,
  serve: (connection: Connection) => Promise<void>,
): Promise<Endpoint> {
  const server =
    transport.kind === 'tls'
      ? createHttpsServer({ ...transport.certificate, minVersion: 'TLSv1.3' })
      : createHttpServer();
  const sockets = new WebSocketServer({ server });
  let publicKey: Uint8Array | undefined;
  if (transport.kind === 'channel') {
    const { accept, shared } = await load(transport);
    const keyPair = shared.kem.generateKeyPair();
    const verifyPeer = shared.pattern === 'pqXX' ? trustAnyone : undefined;
    const settings = { ...shared, keyPair, verifyPeer };
    publicKey = keyPair.publicKey;
    sockets.on('connection', async (socket) => {
      await serve(overChannel(await accept(socket, settings), socket));
    });
  } else {
    sockets.on('connection', (socket) => serve(overSocket(socket)));
  }
  await once(server.listen({ host: HOST, port: 0, backlog: 4096 }), 'listening');
  return { port: (server.address() as AddressInfo).port, publicKey };
}

function clientKeys(kem: Kem, pattern: Pattern, serverKey: Uint8Array) {
  if (pattern === 'pqNK') return { peerPublicKey: kem.importPublicKey(serverKey) };
  const verifyPeer = (key: Uint8Array): boolean => Buffer.compare(key, serverKey) === 0;
  return { keyPair: kem.generateKeyPair(), verifyPeer };
}

export type Dial = () => Promise<Connection>;

/** Does once whatever a client can reuse. No TLS session is resumed: every handshake is full. */
export async function dialer(transport: Transport, { port, publicKey }: Endpoint): Promise<Dial> {
  const url = `${transport.kind === 'tls' ? 'wss' : 'ws'}://${HOST}:${port}`;
  const options = { perMessageDeflate: false };
  if (transport.kind === 'channel') {
    const { connect, shared } = await load(transport);
    const keys = clientKeys(shared.kem, shared.pattern, publicKey as Uint8Array);
    const settings = { ...shared, ...keys };
    return async () => {
      const socket = new WebSocket(url, options);
      return overChannel(await connect(socket, settings), socket);
    };
  }
  const trust = transport.kind === 'tls' && {
    secureContext: createSecureContext({ ca: transport.certificate.cert }),
  };
  return async () => {
    const socket = new WebSocket(url, { ...options, ...trust });
    const connection = overSocket(socket);
    await once(socket, 'open');
    return connection;
  };
}
