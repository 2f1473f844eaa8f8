import { html } from '../dom.js';

export const LONGEST_LOG = 200;

/** A scrolling list that drops its oldest entries, and says at its top that it has. */
export class Log {
  dropped = 0;
  readonly #list: HTMLElement;
  readonly #note: HTMLElement;

  constructor(list: HTMLElement) {
    this.#list = list;
    // A screen reader would otherwise read the note out again with every new entry.
    const attributes = { class: 'remark', 'aria-live': 'off' };
    this.#note = html(list instanceof HTMLOListElement ? 'li' : 'div', attributes);
    list.tabIndex = 0;
    // This shows the end of the list when its view comes back from hiding.
    new ResizeObserver(() => list.scrollTo(0, list.scrollHeight)).observe(list);
  }

  /** A list that was scrolled up follows along only for an entry that `mustShow`. */
  add(entry: HTMLElement, mustShow: boolean): void {
    const list = this.#list;
    const following = mustShow || list.scrollHeight - list.scrollTop - list.clientHeight < 40;
    this.#note.remove();
    list.append(entry);
    if (list.childElementCount > LONGEST_LOG) {
      list.firstElementChild?.remove();
      this.dropped++;
    }
    if (this.dropped > 0) {
      const older = this.dropped === 1 ? '1 older one was' : `${this.dropped} older ones were`;
      this.#note.textContent = `This list keeps its latest ${LONGEST_LOG} entries. ${older} removed.`;
      list.prepend(this.#note);
    }
    if (following) list.scrollTop = list.scrollHeight;
  }

  clear(): void {
    this.#list.replaceChildren();
    this.dropped = 0;
  }
}
