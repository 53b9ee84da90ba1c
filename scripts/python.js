// The Python environment that the client's tests and the browser tests run in.
import { run, whenChanged } from "./steps.js";

export const CLIENT = "clients/python";
const PINS = `${CLIENT}/tests/requirements.txt`;
/** Two versions of one package cannot share an environment, so each gets a folder. */
export const CHAP_VERSIONS = ["0.2.13", "0.3.3"];

process.env.PIP_DISABLE_PIP_VERSION_CHECK = "1";
process.env.PYDANTIC_AI_NO_VERSION_CHECK = "1";

/** @param {...string} args A module, and its arguments. */
export function python(...args) {
  run(".venv/bin/python", "-m", ...args);
}

export function installPython() {
  whenChanged(".venv/.installed", [`${CLIENT}/pyproject.toml`, PINS, "scripts/python.js"], () => {
    run("python3", "-m", "venv", "--clear", ".venv");
    pipInstall("--requirement", PINS);
    pipInstall("--no-build-isolation", "--editable", CLIENT);
    for (const version of CHAP_VERSIONS) {
      pipInstall("--target", `.venv/chap-${version}`, `chap-coordinator==${version}`);
    }
  });
}

/**
 * Installs only what is named, so that nothing unpinned comes in.
 * @param {...string} args
 */
function pipInstall(...args) {
  python("pip", "install", "--quiet", "--no-deps", ...args);
}
