// Most generated keys are used at once and then dropped without `destroy`. So a few keys later, the
// buffer that holds a key's prepared form is wiped and reused. A key that is needed after that makes
// the form again from its seed, and keeps it. Without this, an ML-KEM-768 exchange in the addon takes
// 5 to 7% longer (`npm run bench -- exchange --against`).
import { dropPrepared, type SecretState } from './key-objects.js';

const RECENT_KEYS = 8;
/** So many keys keep their buffers after each one that had to be made again. It bounds the waste. */
const PAUSE_PER_MISS = 16;

/** Takes a key that was just generated, and that holds its seed. */
export type Recycler = (state: SecretState) => void;

export function createRecycler(): Recycler {
  const recent: SecretState[] = [];
  let pause = 0;

  function regenerate({ engine, seed }: SecretState): Uint8Array {
    pause += PAUSE_PER_MISS;
    return engine.generate(seed as Uint8Array).preparedSecret;
  }

  return (state) => {
    if (pause) {
      pause--;
      return;
    }
    state.regenerate = regenerate;
    if (recent.push(state) > RECENT_KEYS) dropPrepared(recent.shift() as SecretState);
  };
}
