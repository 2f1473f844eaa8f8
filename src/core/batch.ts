// Lays out several calls of one operation in scratch space, as `batch` in native/node/binding.c.
import { align, type Regions } from '../backends/host.js';
import type { OwnedBytes } from '../base/types.js';
import { type Call, type Kernel, type Layout, refusal } from './kernel.js';

/** The batch's header and each job's record both take so many 32-bit words. */
const RECORD_WORDS = 12;
const STATUS_WORD = 10;

/** A call that waits for its result. */
export interface Job {
  readonly call: Call<unknown>;
  resolve(result: unknown): void;
  reject(error: unknown): void;
}

export interface Batch {
  /** The bytes of scratch space that it needs. */
  readonly length: number;
  /** Copies the inputs in. */
  write(scratch: OwnedBytes): Regions;
  /** Gives each job its own result or refusal. */
  settle(scratch: OwnedBytes): void;
}

export function layOutBatch(kernel: Kernel, layout: Layout, jobs: readonly Job[]): Batch {
  const words = RECORD_WORDS * (1 + jobs.length);
  const recordsIn = (scratch: OwnedBytes) =>
    new Uint32Array(scratch.buffer, scratch.byteOffset, words);
  let length = align(4 * words);
  function take(bytes: number): number {
    length += bytes;
    return length - bytes;
  }

  // Neighbours that use one key share its copy, since a prepared key is most of a job's bytes.
  let previous: { call: Call<unknown>; first: number; second: number; output: number } | undefined;
  const places = jobs.map(({ call }) => {
    previous = {
      call,
      first: previous?.call[2] === call[2] ? previous.first : take(layout[1]),
      second:
        previous && previous.call[3] === call[3] ? previous.second : take(layout[2] - layout[1]),
      output: take(layout[6] - layout[2]),
    };
    return previous;
  });

  return {
    length,
    write(scratch) {
      const records = recordsIn(scratch);
      places.forEach(({ call, first, second, output }, index) => {
        const before = index ? places[index - 1] : undefined;
        if (first !== before?.first) scratch.set(call[2], first);
        if (second !== before?.second) scratch.set(call[3] as Uint8Array, second);
        const record = RECORD_WORDS * (1 + index);
        records[record] = first;
        records[record + 1] = second;
        records[record + 2] = output;
      });
      return [kernel.context, scratch, ...(layout[7] ? jobs.map(({ call }) => call[4]) : [])];
    },
    settle(scratch) {
      const records = recordsIn(scratch);
      places.forEach(({ call, output }, index) => {
        const job = jobs[index] as Job;
        const status = records[RECORD_WORDS * (1 + index) + STATUS_WORD];
        if (status) job.reject(refusal(kernel, status));
        else job.resolve(call[1](scratch, output, layout));
      });
    },
  };
}
