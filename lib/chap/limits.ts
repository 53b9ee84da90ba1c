/** CHAP's own limits. A coordinator refuses anything past them, so we never write it. */
export const MAX_ENVELOPE_BYTES = 1024 * 1024;
export const MAX_DEPTH = 64;
export const MAX_PATCH_OPERATIONS = 1000;
export const MAX_PATCHED_VALUES = 100_000;
