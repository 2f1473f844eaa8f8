// Who may ask, and what a plain HTTP request is answered with.
import { type IncomingMessage, type ServerResponse, STATUS_CODES } from 'node:http';
import type { Duplex } from 'node:stream';
import { LOOPBACK } from '../options.js';
import type { Asset } from './assets.js';

const HEADERS = {
  'Content-Security-Policy': [
    "default-src 'none'",
    "script-src 'self' 'wasm-unsafe-eval'",
    "style-src 'self'",
    "img-src 'self'",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
  ].join('; '),
  // These two isolate the page, for which browsers give it a finer clock.
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Embedder-Policy': 'require-corp',
  'Cross-Origin-Resource-Policy': 'same-origin',
  'X-Content-Type-Options': 'nosniff',
  'Referrer-Policy': 'no-referrer',
};

export function pathOf(request: IncomingMessage): string {
  return request.url?.split('?')[0] ?? '';
}

/**
 * Says why a request is foreign, if it is. The Host check stops a site that points its own name at
 * loopback. Only browsers send an Origin, so a request without one comes from a local program.
 */
export function whyForeign({ headers, socket }: IncomingMessage): string | undefined {
  const own = [LOOPBACK, 'localhost'].map((name) => new URL(`http://${name}:${socket.localPort}`));
  if (!own.some(({ host }) => host === headers.host?.toLowerCase())) {
    return `The Host header must be ${own.map(({ host }) => host).join(' or ')}.`;
  }
  if (headers.origin !== undefined && !own.some(({ origin }) => origin === headers.origin)) {
    return "Only the demo's own page may connect from a browser.";
  }
  return undefined;
}

export function answerRequest(
  request: IncomingMessage,
  response: ServerResponse,
  assets: ReadonlyMap<string, Asset>,
): void {
  function answer(status: number, { type, body }: Asset): void {
    const length = Buffer.byteLength(body);
    // A browser asks for the icon again whenever the address changes.
    const cache = type.startsWith('image/') ? 'max-age=3600' : 'no-store';
    response.writeHead(status, {
      ...HEADERS,
      'Cache-Control': cache,
      'Content-Type': type,
      'Content-Length': length,
    });
    response.end(body);
  }
  function refuse(status: number, reason: string): void {
    response.setHeader('Connection', 'close');
    answer(status, { type: 'text/plain; charset=utf-8', body: `${reason}\n` });
  }

  const foreign = whyForeign(request);
  const asset = assets.get(pathOf(request));
  if (foreign) refuse(403, foreign);
  else if (!asset) refuse(404, 'There is no such page.');
  else if (request.method === 'GET' || request.method === 'HEAD') answer(200, asset);
  else {
    response.setHeader('Allow', 'GET, HEAD');
    refuse(405, 'Only GET and HEAD are served.');
  }
}

export function refuseUpgrade(socket: Duplex, status: number, reason: string): void {
  const head = [
    `HTTP/1.1 ${status} ${STATUS_CODES[status]}`,
    'Connection: close',
    'Content-Type: text/plain; charset=utf-8',
    `Content-Length: ${Buffer.byteLength(reason)}`,
  ];
  socket.on('error', () => socket.destroy());
  socket.end(`${head.join('\r\n')}\r\n\r\n${reason}`, () => socket.destroy());
}
