import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { type Backend, loadKem } from 'lattice-kem';
import { CHAT_SCHEME } from '../common/chat-protocol.js';
import { kemLoader, OPENING_SCHEME } from '../common/kems.js';
import { EXCHANGE_PATH, LARGEST_EXCHANGE_MESSAGE } from '../common/protocol.js';
import { LOOPBACK } from '../options.js';
import { buildAssets } from './assets.js';
import { chatRoute } from './chat.js';
import { serveExchange } from './exchange.js';
import { answerRequest } from './http.js';
import { DEFAULT_LIMITS, type Limits } from './limits.js';
import { sealRoute } from './seal.js';
import { type Route, socketRouter } from './sockets.js';

export interface ServerOptions {
  port: number;
  backend?: Backend | undefined;
  limits?: Partial<Limits>;
  log(line: string): void;
}

export interface DemoServer {
  port: number;
  url: string;
  backend: Backend;
  close(): Promise<void>;
}

async function listen(server: Server, port: number): Promise<number> {
  try {
    await once(server.listen(port, LOOPBACK), 'listening');
    return (server.address() as AddressInfo).port;
  } catch (cause) {
    const { code, message } = cause as NodeJS.ErrnoException;
    const problem = code === 'EADDRINUSE' ? 'is already in use' : `cannot be opened (${message})`;
    const advice = 'Choose another with `npm start -- --port <number>`; 0 picks a free one.';
    throw new Error(`Port ${port} ${problem}. ${advice}`, { cause });
  }
}

export async function startServer(options: ServerOptions): Promise<DemoServer> {
  const limits = { ...DEFAULT_LIMITS, ...options.limits };
  const load = kemLoader(options.backend);
  const { backend } = await load(OPENING_SCHEME);
  const kem = await loadKem(CHAT_SCHEME, { backend });
  const keyPair = kem.generateKeyPair();
  const assets = await buildAssets(keyPair.publicKey);
  const exchange: Route = {
    path: EXCHANGE_PATH,
    maxPayload: LARGEST_EXCHANGE_MESSAGE,
    serve: (socket) => serveExchange(socket, load, limits.idleMs),
  };
  const routes = [
    exchange,
    sealRoute(kem, keyPair.secretKey, limits.idleMs),
    chatRoute(kem, keyPair, limits),
  ];
  const sockets = socketRouter(routes, limits, options.log);

  const server = createServer(
    {
      headersTimeout: limits.idleMs,
      requestTimeout: limits.idleMs,
      connectionsCheckingInterval: Math.ceil(limits.idleMs / 4),
    },
    (request, response) => answerRequest(request, response, assets),
  );
  server.timeout = limits.idleMs;
  server.maxConnections = limits.connections;
  server.on('upgrade', sockets.upgrade);
  const port = await listen(server, options.port);
  server.on('error', (error) => options.log(`Could not accept a connection: ${error.message}`));

  return {
    port,
    url: `http://${LOOPBACK}:${port}/`,
    backend,
    close() {
      const closed = new Promise<void>((resolve) => server.close(() => resolve()));
      sockets.closeAll();
      server.closeAllConnections();
      return closed;
    },
  };
}
