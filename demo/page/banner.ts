import { html } from './dom.js';

export const LOST_CONNECTION =
  'The demo server stopped answering, or has too many connections. Check that “npm start” is still running, then try again.';

export type BannerState = 'busy' | 'good' | 'warning' | 'bad';

export interface BannerAction {
  label: string;
  run(): void;
}

/** A view's status line. Screen readers announce each change. */
export class Banner {
  readonly #root: HTMLElement;
  readonly #scrolls: boolean;
  readonly #title = html('strong');
  readonly #detail = html('span');
  readonly #button = html('button', { type: 'button', hidden: '' });

  /** Bad news is scrolled into sight, unless `scrolls` is false. */
  constructor(root: HTMLElement, { scrolls = true } = {}) {
    this.#root = root;
    this.#scrolls = scrolls;
    root.tabIndex = -1;
    root.append(html('p', { role: 'status' }, this.#title, ' ', this.#detail), this.#button);
  }

  show(state: BannerState, title: string, detail: string, action?: BannerAction): void {
    this.#root.dataset.state = state;
    this.#title.textContent = title;
    this.#detail.textContent = detail;
    // Hiding the focused button would send a keyboard user back to the top of the page.
    if (!action && document.activeElement === this.#button) this.#root.focus();
    this.#button.hidden = !action;
    this.#button.textContent = action?.label ?? '';
    this.#button.onclick = action ? () => action.run() : null;
    if (state === 'bad' && this.#scrolls) this.#root.scrollIntoView({ block: 'nearest' });
  }

  hasFocus(): boolean {
    return this.#root.contains(document.activeElement);
  }

  focus(): void {
    (this.#button.hidden ? this.#root : this.#button).focus();
  }
}
