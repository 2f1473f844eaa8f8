// Admits WebSockets, hands each to its route, and sees that none outlives its work.
import type { IncomingMessage } from 'node:http';
import type { Duplex } from 'node:stream';
import { type WebSocket, WebSocketServer } from 'ws';
import { CloseCode } from '../common/protocol.js';
import { pathOf, refuseUpgrade, whyForeign } from './http.js';
import type { Limits } from './limits.js';

export interface Route {
  path: string;
  /** A longer message is refused from its header, before it is read. */
  maxPayload: number;
  /** Closes the socket when done. Resolves or rejects with a line for the log. */
  serve(socket: WebSocket): Promise<string>;
}

export interface SocketRouter {
  upgrade(request: IncomingMessage, connection: Duplex, head: Buffer): void;
  closeAll(): void;
}

/** A peer's text, made safe to print in a terminal. */
export function quoted(text: string): string {
  return JSON.stringify(text).replace(/\p{Cc}/gu, '\ufffd');
}

export function socketRouter(
  routes: readonly Route[],
  limits: Limits,
  log: (line: string) => void,
): SocketRouter {
  const open = new Set<WebSocket>();
  const endpoints = routes.map((route) => ({
    route,
    server: new WebSocketServer({ noServer: true, maxPayload: route.maxPayload }),
  }));

  function cutSoon(socket: WebSocket): void {
    if (open.has(socket)) setTimeout(() => socket.terminate(), limits.closeMs).unref();
  }

  async function admit(socket: WebSocket, route: Route): Promise<void> {
    let frameError: Error | undefined;
    open.add(socket);
    socket.once('close', () => open.delete(socket));
    // On a bad or oversized frame, `ws` has already begun to close with the right code.
    socket.on('error', (error) => {
      frameError ??= error;
      cutSoon(socket);
    });
    try {
      log(await route.serve(socket));
    } catch (error) {
      // Quoted, because a peer's close reason can be part of it.
      const why = quoted((frameError ?? (error as Error)).message);
      log(`Dropped a connection to ${route.path}: ${why}`);
    }
    cutSoon(socket);
  }

  return {
    upgrade(request, connection, head) {
      const foreign = whyForeign(request);
      const endpoint = endpoints.find(({ route }) => route.path === pathOf(request));
      if (foreign) refuseUpgrade(connection, 403, foreign);
      else if (!endpoint) refuseUpgrade(connection, 404, 'There is no such WebSocket route.');
      else if (open.size >= limits.webSockets) {
        refuseUpgrade(connection, 503, 'Too many connections are open. Try again shortly.');
      } else {
        const { server, route } = endpoint;
        server.handleUpgrade(request, connection, head, (socket) => admit(socket, route));
      }
    },
    closeAll() {
      for (const socket of open) {
        socket.close(CloseCode.goingAway, 'The server is stopping.');
        cutSoon(socket);
      }
    },
  };
}
