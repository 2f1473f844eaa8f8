import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';

export type Report<Result> =
  | { readonly kind: 'result'; readonly result: Result }
  | { readonly kind: 'notice'; readonly text: string };

/** What a page posts. */
export type Message<Result> =
  Report<Result> | { readonly kind: 'failure'; readonly text: string } | { readonly kind: 'done' };

/** Browsers give their finest clock only to a page that is isolated from other origins. */
const ISOLATED = {
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Embedder-Policy': 'require-corp',
};
const PAGE =
  '<!doctype html><title>Benchmark</title><script type="module" src="/page.js"></script>';

export interface PageServer {
  readonly url: string;
  close(): void;
}

/** Serves the page on loopback, under a path that no other page can guess and post to. */
export async function servePage<Result>(
  scripts: ReadonlyMap<string, Uint8Array>,
  job: unknown,
  receive: (message: Message<Result>) => void,
): Promise<PageServer> {
  const home = `/${randomUUID()}`;
  const server = createServer(async (request, response) => {
    const send = (type: string, body: string | Uint8Array): void => {
      response.writeHead(200, { ...ISOLATED, 'Content-Type': `${type}; charset=utf-8` }).end(body);
    };
    const script = scripts.get(request.url ?? '');
    if (script) return send('text/javascript', script);
    if (request.url === home) return send('text/html', PAGE);
    if (request.url !== `${home}/job`) return response.writeHead(404).end();
    if (request.method !== 'POST') return send('application/json', JSON.stringify(job));
    const message = await json(request).catch((error) => ({ kind: 'failure', text: `${error}` }));
    receive(message as Message<Result>);
    return response.writeHead(204).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}${home}`,
    close: () => server.close().closeAllConnections(),
  };
}
