import { WASM_LINK_FLAGS } from '../../../scripts/lib/compile.js';
import type { Experiment } from './experiments.js';
import type { StackUse } from './stack-report.js';
import type { Subject } from './subjects.js';
import { loadKernel } from './wasm-kernel.js';

const PAINT = 0xc5;
export const WASM_STACK_BYTES = Number(WASM_LINK_FLAGS.join().match(/stack-size=(\d+)/)?.[1]);

/** Paints a module's stack, and finds how deep the first call of each experiment goes. */
export function stackUse(path: string, subject: Subject, list: readonly Experiment[]): StackUse {
  const kernel = loadKernel(path, subject);
  const stack = kernel.memory.subarray(0, WASM_STACK_BYTES).fill(PAINT);
  kernel.stopWipingStack();
  for (const call of list.flatMap(({ calls }) => calls.slice(0, 1))) kernel.call(call);
  const used = stack.length - stack.findIndex((byte) => byte !== PAINT);
  return { subject, used, bound: kernel.sizes.stack };
}
