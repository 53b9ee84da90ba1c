import { expect, onTestFinished, test, vi } from "vitest";
import { send } from "../src/http.js";

test("a call that is already aborted leaves no timer to hold the process open", async () => {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  onTestFinished(() => void vi.useRealTimers());
  const exchange = { method: "GET", signal: AbortSignal.abort() };
  await expect(send(new URL("http://127.0.0.1"), exchange, vi.fn())).rejects.toThrow(/abort/);
  expect(vi.getTimerCount()).toBe(0);
});
