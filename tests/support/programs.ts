import which from "which";

/** Fails the test file at once, rather than letting its tests skip or fail obscurely. */
export function requireProgram(program: string, debianPackage = program) {
  if (which.sync(program, { nothrow: true }) === null)
    throw new Error(`These tests need ${program} on PATH. Debian has it in the package ${debianPackage}.`);
}
