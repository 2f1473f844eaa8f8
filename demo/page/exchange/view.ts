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
  let running = false;

  async function exchange(): Promise<void> {
    const scheme = chosenScheme();
    drawBlank(scheme);
    banner.show('busy', 'Exchanging…', `Asking the server for a ${scheme.name} public key.`);
    try {
      const kem = await load(scheme.name);
      const agreement = await runExchange(new WebSocket(socketUrl(EXCHANGE_PATH)), kem);
      const size = formatBytes(agreement.publicKey.length + agreement.ciphertext.length);
      drawAgreement(agreement);
      banner.show('good', 'Key agreed', `Both proofs passed. ${scheme.name} sent ${size}.`);
    } catch (error) {
      const retry = { label: 'Try again', run };
      if (isLost(error)) {
        banner.show('bad', 'Connection lost', LOST_CONNECTION, retry);
      } else banner.show('bad', 'No key was agreed', (error as Error).message, retry);
    }
  }

  /** One exchange at a time, however fast the arrow keys move through the list. */
  async function run(): Promise<void> {
    showFacts();
    if (running) return;
    running = true;
    let scheme: unknown;
    while (scheme !== chosenScheme()) {
      scheme = chosenScheme();
      await exchange();
    }
    running = false;
  }

  select.addEventListener('change', run);
  const form = byId<HTMLFormElement>('exchange-form');
  form.addEventListener('submit', (event) => {
    event.preventDefault();
    run();
  });
  return { form, restored: run };
}
