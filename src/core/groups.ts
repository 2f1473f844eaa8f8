// In WebAssembly, calls that wait together gain too little from sharing a kernel to be worth the
// download, so each runs alone. The build for Node has groups.node.ts in place of this file.
import { type Call, type Kernel, run } from './kernel.js';
import { enqueue } from './queue.js';

/** As `run`, when the call's turn comes. Its inputs must not change until then. */
export function runLater<Result>(kernel: Kernel, call: Call<Result>): Promise<Result> {
  return enqueue(() => run(kernel, call));
}

/** A copy of public bytes, for a call that will wait. */
export function copyForLater(bytes: Uint8Array): Uint8Array {
  return bytes.slice();
}
