type Cell<Item> = { readonly item: Item; next: Cell<Item> | undefined };

/** A queue. `Array.prototype.shift` takes linear time on long arrays, whose length a peer picks. */
export class Fifo<Item> {
  #head: Cell<Item> | undefined;
  #tail: Cell<Item> | undefined;

  get first(): Item | undefined {
    return this.#head?.item;
  }

  push(item: Item): void {
    const cell = { item, next: undefined };
    if (this.#tail) this.#tail.next = cell;
    else this.#head = cell;
    this.#tail = cell;
  }

  shift(): Item | undefined {
    const head = this.#head;
    this.#head = head?.next;
    if (!this.#head) this.#tail = undefined;
    return head?.item;
  }
}

/** What holding `length` bytes counts against a limit. Empty items take memory too. */
export function holdingCost(length: number): number {
  return length + 256;
}
