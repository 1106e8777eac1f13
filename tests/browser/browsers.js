// Starts the browsers that are on PATH, with their own traffic switched off.

const { execFileSync } = require("node:child_process");
const { chromium, firefox } = require("playwright-core");

const QUIET_CHROMIUM = [
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-gpu",
  "--disable-quic",
  "--disable-sync",
  "--no-first-run",
];

const QUIET_FIREFOX = {
  "network.captive-portal-service.enabled": false,
  "network.connectivity-service.enabled": false,
  "network.dns.disabled": true,
  "network.proxy.type": 0,
  "network.trr.mode": 5,
};

/** @param {string} command a shell's, which prints a program's path */
const found = (command) => execFileSync("sh", ["-c", command], { encoding: "utf8" }).trim();

exports.launchChromium = () => chromium.launch({ executablePath: found("command -v chromium"), args: QUIET_CHROMIUM });

/** The channel makes Playwright speak WebDriver BiDi, which a Firefox without its patches understands. */
exports.launchFirefox = () => {
  const executablePath = found("command -v firefox-esr || command -v firefox");
  return firefox.launch({ channel: "moz-firefox", executablePath, firefoxUserPrefs: QUIET_FIREFOX });
};
