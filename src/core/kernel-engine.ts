import type { Addressable, Host } from '../backends/host.js';
import type { OwnedBytes } from '../base/types.js';
import type { Engine, Generated, Table, TableUse } from './engine.js';
import { runLater } from './groups.js';
import {
  type Call,
  type KernelRow,
  type Layout,
  Operation,
  type Reader,
  run,
  setUp,
} from './kernel.js';
import type { Encapsulation } from './types.js';

/** In the order of their precomputed operations. */
const TABLE_USES: readonly TableUse[] = ['generate', 'encapsulate', 'decapsulate'];

const readFirst: Reader<OwnedBytes> = (io, at, layout) => io.slice(at, at + layout[4]);

const readEncapsulation: Reader<Encapsulation> = (io, at, layout) => {
  const second = at + layout[3] - layout[2];
  return {
    ciphertext: readFirst(io, at, layout),
    sharedSecret: io.slice(second, second + layout[5]),
  };
};

function encapsulation(
  key: Uint8Array,
  coins: Uint8Array,
  prepared?: boolean,
  table?: Table,
): Call<Encapsulation> {
  const plain = prepared ? Operation.EncapsulatePrepared : Operation.Encapsulate;
  const operation = table ? Operation.EncapsulatePrecomputed : plain;
  return [operation, readEncapsulation, key, coins, table as Addressable];
}

function decapsulation(ciphertext: Uint8Array, key: Uint8Array, table?: Table): Call<OwnedBytes> {
  const operation = table ? Operation.DecapsulatePrecomputed : Operation.Decapsulate;
  return [operation, readFirst, ciphertext, key, table as Addressable];
}

/** The engine of a scheme that one kernel runs whole. */
export function kernelEngine(host: Host, row: KernelRow): Engine {
  const kernel = setUp(host, row);
  /** The zeroed buffer of the last key destroyed. Allocating one costs more than a transform. */
  let spare: Uint8Array | undefined;

  const readKeyPair: Reader<Generated> = (io, at, layout) => {
    const publicKey = readFirst(io, at, layout);
    const preparedSecret = spare ?? new Uint8Array(layout[5]);
    spare = undefined;
    preparedSecret.set(io.subarray(layout[3], layout[3] + layout[5]));
    return { publicKey, preparedSecret };
  };
  const readTable: Reader<Table> = (io, _, layout) =>
    host.keep(io.subarray(layout[6], layout[6] + layout[7]));
  const converter = (operation: Operation) => (input: Uint8Array) =>
    run(kernel, [operation, readFirst, input]);

  return {
    host,
    generate(seed, table) {
      const operation = table ? Operation.GeneratePrecomputed : Operation.Generate;
      return run(kernel, [operation, readKeyPair, seed, undefined, table as Addressable]);
    },
    preparePublic: converter(Operation.PreparePublic),
    prepareSecret: converter(Operation.PrepareSecret),
    exportSecret: converter(Operation.ExportSecret),
    exportPublic: converter(Operation.ExportPublic),
    precompute(publicKey, use) {
      const user = kernel.layouts[
        Operation.GeneratePrecomputed + TABLE_USES.indexOf(use)
      ] as Layout;
      return user[7] ? run(kernel, [Operation.Precompute, readTable, publicKey]) : undefined;
    },
    encapsulate: (...inputs) => run(kernel, encapsulation(...inputs)),
    decapsulate: (...inputs) => run(kernel, decapsulation(...inputs)),
    encapsulateAsync: (...inputs) => runLater(kernel, encapsulation(...inputs)),
    decapsulateAsync: (...inputs) => runLater(kernel, decapsulation(...inputs)),
    discard(preparedSecret) {
      spare = preparedSecret.fill(0);
    },
  };
}
