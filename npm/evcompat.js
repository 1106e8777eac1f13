#!/usr/bin/env node
// Runs the program of the package that npm installed for this platform.

const { spawnSync } = require("node:child_process");

const CANNOT_CHECK = 2;

/** @returns {number} the exit code */
function main() {
  const platform = `@evcompat/${process.platform}-${process.arch}`;
  const file = process.platform === "win32" ? "evcompat.exe" : "evcompat";
  let program;
  try {
    program = require.resolve(`${platform}/${file}`);
  } catch {
    console.error(`error: the package ${platform}, which holds the program, is not installed`);
    console.error("help: install with optional dependencies; on a platform that has no package, build with cargo");
    return CANNOT_CHECK;
  }
  const { error, signal, status } = spawnSync(program, process.argv.slice(2), { stdio: "inherit" });
  if (status === null) {
    console.error(`error: ${error ? error.message : `evcompat was ended by ${signal}`}`);
  }
  return status ?? CANNOT_CHECK;
}

process.exitCode = main();
