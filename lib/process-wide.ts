/** One value for the whole process. A module's own variable would not do: Next bundles a second copy of each module. */
export function processWide<T>(name: string, make: () => T): T {
  const holder = globalThis as { [key: symbol]: T | undefined };
  const key = Symbol.for(`countersign.${name}`);
  holder[key] ??= make();
  return holder[key];
}
