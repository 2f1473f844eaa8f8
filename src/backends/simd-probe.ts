/**
 * (func (export "f") (param $a i32) (param $b i32) (result i32) (local $kept v128)
 *   (i16x8.extract_lane_s 0
 *     (i16x8.q15mulr_sat_s (local.tee $kept (i16x8.splat (local.get $a))) (i16x8.splat (local.get $b)))))
 */
const PROBE = [
  0, 97, 115, 109, 1, 0, 0, 0, 1, 7, 1, 96, 2, 127, 127, 1, 127, 3, 2, 1, 0, 7, 5, 1, 1, 102, 0, 0,
  10, 22, 1, 20, 1, 1, 123, 32, 0, 253, 16, 34, 2, 32, 1, 253, 16, 253, 130, 1, 253, 24, 0, 11,
];

/**
 * On x86 processors without AVX, V8's baseline compiler (Node 20 to 26 at least) overwrites the
 * second operand of this product while the first is still needed. The kernels would then give wrong
 * keys without any error.
 */
function multipliesRightly(): boolean {
  try {
    const { exports } = new WebAssembly.Instance(new WebAssembly.Module(new Uint8Array(PROBE)));
    return (exports.f as (a: number, b: number) => number)(0x4000, 0x2000) === 0x1000;
  } catch {
    return true; // Bytes may not be compiled here. Loading the real module says if that matters.
  }
}

let sound: boolean | undefined;

export function hasWorkingSimd(): boolean {
  sound ??= WebAssembly.validate(new Uint8Array(PROBE)) && multipliesRightly();
  return sound;
}
