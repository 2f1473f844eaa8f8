/**
 * Runs some instructions on two vectors, whose 16-bit lanes all hold `a` and `b`, and gives the first
 * lane of the result.
 *
 * (func (export "f") (param $a i32) (param $b i32) (result i32) (local $kept v128)
 *   (local.tee $kept (i16x8.splat (local.get $a))) (i16x8.splat (local.get $b))
 *   ...instructions
 *   i16x8.extract_lane_s 0)
 */
function probe(...instructions: number[]): Uint8Array<ArrayBuffer> {
  const { length } = instructions;
  // biome-ignore format: one section on each line
  return Uint8Array.of(
    0, 97, 115, 109, 1, 0, 0, 0,
    1, 7, 1, 96, 2, 127, 127, 1, 127,
    3, 2, 1, 0,
    7, 5, 1, 1, 102, 0, 0,
    10, 19 + length, 1, 17 + length, 1, 1, 123, 32, 0, 253, 16, 34, 2, 32, 1, 253, 16, ...instructions, 253, 24, 0, 11,
  );
}

/** Gives nothing where the module is refused, or bytes may not be compiled. */
function run(module: Uint8Array<ArrayBuffer>): number | undefined {
  try {
    const { exports } = new WebAssembly.Instance(new WebAssembly.Module(module));
    return (exports.f as (a: number, b: number) => number)(0xbfef, 0x4001);
  } catch {
    return undefined;
  }
}

let fuses: boolean | undefined;

/**
 * Whether `f64x2.relaxed_madd` exists and rounds only once, which an engine must then do everywhere.
 * The probe finds a * b + b, whose last bits are -15104 if the product is rounded first.
 */
export function hasFusedSimd(): boolean {
  fuses ??= run(probe(32, 1, 253, 16, 253, 135, 2)) === -15047;
  return fuses;
}

/**
 * On x86 processors without AVX, V8's baseline compiler (Node 20 to 26 at least) overwrites the
 * second operand of `i16x8.q15mulr_sat_s` while the first is still needed. The kernels would then
 * give wrong keys without any error. Where bytes may not be compiled, loading the real module says
 * if that matters.
 */
function hasStrictSimd(): boolean {
  const module = probe(253, 130, 1);
  return WebAssembly.validate(module) && (run(module) ?? -8201) === -8201;
}

let sound: boolean | undefined;

export function hasWorkingSimd(): boolean {
  sound ??= hasFusedSimd() || hasStrictSimd();
  return sound;
}
