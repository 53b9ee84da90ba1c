// Installs the Python environment, and lints the Python client.
import { CLIENT, installPython, python } from "./python.js";

const CONFIG = `${CLIENT}/pyproject.toml`;

installPython();
python("ruff", "check", "--config", CONFIG);
python("ruff", "format", "--check", "--config", CONFIG);
python("mypy", "--strict", `${CLIENT}/src`);
