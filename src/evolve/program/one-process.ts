/** A seccomp filter under which a program can start threads but no process. RLIMIT_NPROC would not bind root. */
import { constants } from "node:os";
import { InputError } from "../../core/errors.js";

/** The AUDIT_ARCH value and system call numbers, from the kernel's headers. */
const ARCHITECTURES: Record<string, { id: number; clone: number; forks: number[] }> = {
  x64: { id: 0xc000003e, clone: 56, forks: [57, 58] },
  arm64: { id: 0xc00000b7, clone: 220, forks: [] },
};
const CLONE3 = 435;
const CLONE_THREAD = 0x10000;
/** Set in the numbers of x32, a second set of calls under the id of x64. */
const X32_BIT = 0x40000000;

/** Offsets in `struct seccomp_data`. */
const FIELD = { call: 0, architecture: 4, firstArgument: 16 };
const OPCODE = { load: 0x20, jumpIfEqual: 0x15, jumpIfSet: 0x45, answer: 0x06 };
const ALLOW = 0x7fff0000;
const FAIL_WITH = 0x00050000;

/** A `struct sock_filter`. A jump passes over `ifTrue` or `ifFalse` instructions. */
function instruction(opcode: number, operand: number, ifTrue = 0, ifFalse = 0): Buffer {
  const bytes = Buffer.from([opcode, 0, ifTrue, ifFalse, 0, 0, 0, 0]);
  bytes.writeUInt32LE(operand, 4);
  return bytes;
}

export function oneProcessFilter(): Uint8Array {
  const architecture = process.platform === "linux" ? ARCHITECTURES[process.arch] : undefined;
  if (!architecture) throw new InputError("the sandbox for programs needs Linux on x64 or arm64");
  const { load, jumpIfEqual, jumpIfSet, answer } = OPCODE;
  const refuse = instruction(answer, FAIL_WITH | constants.errno.EPERM);
  const feignAbsence = instruction(answer, FAIL_WITH | constants.errno.ENOSYS);
  return Buffer.concat([
    instruction(load, FIELD.architecture),
    ...[instruction(jumpIfEqual, architecture.id, 1, 0), refuse],
    instruction(load, FIELD.call),
    ...[instruction(jumpIfSet, X32_BIT, 0, 1), refuse],
    ...architecture.forks.flatMap((fork) => [instruction(jumpIfEqual, fork, 0, 1), refuse]),
    // A filter cannot read the flags of clone3. The C library then falls back on clone.
    ...[instruction(jumpIfEqual, CLONE3, 0, 1), feignAbsence],
    instruction(jumpIfEqual, architecture.clone, 0, 3),
    instruction(load, FIELD.firstArgument),
    ...[instruction(jumpIfSet, CLONE_THREAD, 1, 0), refuse],
    instruction(answer, ALLOW),
  ]);
}
