// Runs experiments on a module that wasm-instrument.ts has rewritten.
import type { Call, Experiment } from './experiments.js';
import { type CallTrace, type Leak, leaksIn, VERDICT_BYTES } from './leaks.js';
import { TRACES } from './wasm-instrument.js';
import { WasmKernel } from './wasm-kernel.js';

/** The experiments must share their subject. */
export function findLeaks(module: WebAssembly.Module, experiments: readonly Experiment[]): Leak[] {
  let onDeclassify: ((bytes: Buffer) => void) | undefined;
  const declassify = (at: number, length: number): void =>
    onDeclassify?.(kernel.memory.subarray(at, at + length));
  const instance = new WebAssembly.Instance(module, { check: { declassify } });
  const kernel: WasmKernel = new WasmKernel(instance, experiments[0]?.subject);
  const hashOf = (trace: string) => instance.exports[trace] as WebAssembly.Global;

  function traceOf(call: Call, first?: CallTrace): CallTrace {
    const declassified: Buffer[] = [];
    kernel.prepareFor(call);
    onDeclassify = (bytes) => {
      const replacement = first?.declassified[declassified.length];
      declassified.push(Buffer.from(bytes));
      if (bytes.length !== VERDICT_BYTES) replacement?.copy(bytes);
    };
    for (const trace of TRACES) hashOf(trace).value = 1n;
    const { status, outputs } = kernel.call(call);
    onDeclassify = undefined;
    return {
      hashes: Object.fromEntries(TRACES.map((trace) => [trace, hashOf(trace).value])),
      declassified,
      agrees: status === call.status && Buffer.concat(outputs).equals(Buffer.concat(call.outputs)),
    };
  }

  return experiments.flatMap((experiment) => {
    const traces: CallTrace[] = [];
    for (const call of experiment.calls) traces.push(traceOf(call, traces[0]));
    const subnormals = hashOf('subnormal').value;
    hashOf('subnormal').value = 0;
    const leaks = leaksIn(experiment, traces);
    return subnormals ? [...leaks, { experiment: experiment.label, kind: 'subnormal' }] : leaks;
  });
}
