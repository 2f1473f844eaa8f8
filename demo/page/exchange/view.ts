import { runExchange } from '../../common/exchange-client.js';
import { formatBytes } from '../../common/format.js';
import { kemLoader } from '../../common/kems.js';
import { isLost } from '../../common/link.js';
import { EXCHANGE_PATH } from '../../common/protocol.js';
import { Banner, LOST_CONNECTION } from '../banner.js';
import { byId, socketUrl } from '../dom.js';
import type { View } from '../tabs.js';
import { createPicker } from './picker.js';
import { drawAgreement, drawBlank } from './stage.js';

export function startExchangeView(): View {
  const banner = new Banner(byId('exchange-status'));
  const select = byId<HTMLSelectElement>('scheme');
  const { chosen: chosenScheme, showFacts } = createPicker(select, byId('scheme-facts'));
  const load = kemLoader();
  /** Abandons the exchange under way, so that a hung server holds up no later choice. */
  let latest = new AbortController();

  async function run(): Promise<void> {
    latest.abort();
    latest = new AbortController();
    const { signal } = latest;
    const scheme = chosenScheme();
    showFacts();
    drawBlank(scheme);
    banner.show('busy', 'Exchanging…', `Asking the server for a ${scheme.name} public key.`);
    try {
      const kem = await load(scheme.name);
      signal.throwIfAborted();
      const socket = new WebSocket(socketUrl(EXCHANGE_PATH));
      signal.addEventListener('abort', () => socket.close());
      const agreement = await runExchange(socket, kem);
      signal.throwIfAborted();
      const size = formatBytes(agreement.publicKey.length + agreement.ciphertext.length);
      drawAgreement(agreement);
      banner.show('good', 'Key agreed', `Both proofs passed. ${scheme.name} sent ${size}.`);
    } catch (error) {
      if (signal.aborted) return;
      const retry = { label: 'Try again', run };
      if (isLost(error)) banner.show('bad', 'Connection lost', LOST_CONNECTION, retry);
      else banner.show('bad', 'No key was agreed', (error as Error).message, retry);
    }
  }

  select.addEventListener('change', run);
  const form = byId<HTMLFormElement>('exchange-form');
  form.addEventListener('submit', (event) => {
    event.preventDefault();
    run();
  });
  return { form, restored: run };
}
