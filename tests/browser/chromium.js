// Starts the Chromium that is on PATH, with its own traffic switched off.

const { execFileSync } = require("node:child_process");
const { chromium } = require("playwright-core");

const QUIET = [
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-gpu",
  "--disable-quic",
  "--disable-sync",
  "--no-first-run",
];

exports.launch = () => {
  const executablePath = execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
  return chromium.launch({ executablePath, args: QUIET });
};
