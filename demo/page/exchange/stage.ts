// Draws an exchange: the two sides, and the messages between them.
import type { Agreement } from '../../common/exchange-client.js';
import type { Scheme } from '../../common/families.js';
import { formatBytes, formatFingerprint, formatTime } from '../../common/format.js';
import { byId, html, setText } from '../dom.js';
import { emblem, mosaic, mosaicColumns } from './pictures.js';

const UNKNOWN = '–';

function drawMessages(publicKey: Uint8Array, ciphertext: Uint8Array): void {
  // One scale for both, so that their areas compare as their sizes do.
  const columns = mosaicColumns(Math.max(publicKey.length, ciphertext.length));
  byId('public-key-bytes').replaceChildren(mosaic(publicKey, columns));
  byId('ciphertext-bytes').replaceChildren(mosaic(ciphertext, columns));
  setText('public-key-size', formatBytes(publicKey.length));
  setText('ciphertext-size', formatBytes(ciphertext.length));
}

function drawFingerprint(id: string, fingerprint = ''): void {
  byId(id).replaceChildren(
    emblem(fingerprint || '0'.repeat(16)),
    html('span', {}, 'Key fingerprint'),
    html('code', {}, formatFingerprint(fingerprint) || UNKNOWN),
  );
}

function drawSides(agreement?: Agreement): void {
  const server = agreement?.server;
  const texts = {
    'server-backend': server?.backend,
    'generate-time': server && formatTime(server.generateMs),
    'decapsulate-time': server && formatTime(server.decapsulateMs),
    'server-proof': server?.proof,
    'browser-backend': agreement?.kem.backend,
    'encapsulate-time': agreement && formatTime(agreement.encapsulateMs),
    'secret-size': agreement && formatBytes(agreement.kem.lengths.sharedSecret),
    'browser-proof': agreement?.proof,
  };
  for (const [id, text] of Object.entries(texts)) setText(id, text ?? UNKNOWN);
  drawFingerprint('server-fingerprint', server?.fingerprint);
  drawFingerprint('browser-fingerprint', agreement?.fingerprint);
}

/** The shape of an exchange that has not happened, so that no earlier result passes for it. */
export function drawBlank({ lengths }: Scheme): void {
  byId('stage').dataset.state = 'blank';
  drawMessages(new Uint8Array(lengths.publicKey), new Uint8Array(lengths.ciphertext));
  drawSides();
}

export function drawAgreement(agreement: Agreement): void {
  byId('stage').dataset.state = 'agreed';
  drawMessages(agreement.publicKey, agreement.ciphertext);
  drawSides(agreement);
}
