import type * as Fs from "../../generated/interfaces/hostsense-detect-fs.js";

/** The error case of a WIT result, in the form that the bindings catch. */
export class Refusal extends Error {
  constructor(readonly payload: string) {
    super(payload);
  }
}

/** Runs `action`. Its failure becomes a refusal: `refusal` if given, else the error's message. */
export function attempt<T>(action: () => T, refusal?: Fs.Refusal): T {
  try {
    return action();
  } catch (error) {
    if (error instanceof Refusal) throw error;
    throw new Refusal(refusal ?? (error instanceof Error ? error.message : String(error)));
  }
}
